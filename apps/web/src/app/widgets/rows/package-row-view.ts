import { plural } from '../../ui/format';
import type { LinkRow } from '../../ui/link-list';
import type { PackageRowFragment } from './package-row.generated';
import { packageStatus } from './package-status';

export function toPackageRow(workPackage: PackageRowFragment): LinkRow {
  const { id, title, project, chunks, createdAt } = workPackage;
  const done = chunks.filter(({ status }) => status === 'DONE').length;
  return {
    id,
    title,
    createdAt,
    facts: `${project.name} · ${done} of ${plural(chunks.length, 'chunk')} done`,
    status: packageStatus(workPackage),
  };
}
