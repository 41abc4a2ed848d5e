import { plural } from '../../ui/format';
import type { LinkRow } from '../../ui/link-list';
import type { PackageRowFragment } from './package-row.generated';
import { packageStatus } from './package-status';

export function toPackageRow(workPackage: PackageRowFragment): LinkRow {
  const { id, title, project, chunks, createdAt } = workPackage;
  const kinds = chunks.map(({ outcome }) => outcome.kind).filter((kind) => kind !== 'SPLIT');
  const done = kinds.filter((kind) => kind === 'DELIVERED').length;
  return {
    id,
    title,
    createdAt,
    facts: `${project.name} · ${done} of ${plural(kinds.length, 'chunk')} done`,
    status: packageStatus(workPackage),
  };
}
