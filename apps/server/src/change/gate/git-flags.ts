import { type Flag, gitRuleFlags, leftOutFlags, linkFlags } from '@countersign/core';
import type { SessionEntity } from '../../base/sessions/session.entity';
import type { Diff } from '../diffs/diffs.service';

const LINK_MODE = '120000';

/** Flags what changes how git stores files, and what would not land as it was meant to. */
export async function gitFlags({ leftOut }: SessionEntity, { store, files }: Diff): Promise<Flag[]> {
  const links = files.flatMap(({ path, newMode, newBlob }) =>
    newMode === LINK_MODE && newBlob ? { path, newBlob } : [],
  );
  const targets = await store.objects.read(links.map(({ newBlob }) => newBlob));
  return [
    ...gitRuleFlags(files.flatMap(({ path, oldPath }) => (oldPath === null ? [path] : [oldPath, path]))),
    ...linkFlags(
      links.map(({ path, newBlob }) => ({ path, target: targets.get(newBlob)?.toString() ?? '' })),
    ),
    ...leftOutFlags(leftOut),
  ];
}
