import type { LinkRow } from '../../ui/link-list';
import type { RunRowFragment } from './run-row.generated';
import { RUN_MODES, RUN_STATUS } from './run-status';

export function toRunRow({
  id,
  title,
  project,
  mode,
  status,
  iteration,
  maxIterations,
  createdAt,
}: RunRowFragment): LinkRow {
  const attempt = iteration > 1 ? [`Attempt ${iteration} of ${maxIterations}`] : [];
  return {
    id,
    createdAt,
    title,
    facts: [project.name, RUN_MODES[mode].label, ...attempt].join(' · '),
    status: RUN_STATUS[status],
  };
}
