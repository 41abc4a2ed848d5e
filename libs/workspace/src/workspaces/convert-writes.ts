import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { CountersignError, describeLeftOut } from '@countersign/core';
import { type Attributes, isAttributesFile, nameIn } from '../git/attributes';
import { foldersAbove, type RawPath, toRawPath } from '../git/raw-path';
import { addFiles } from './add-files';
import { listIndex, removeEntries } from './index-edits';
import { inScratch } from './scratch-checkout';
import type { ServerGit } from './server-git';
import type { FileWrite } from './types';

const CARRIAGE_RETURN = 0x0d;

/** The blobs that `git add` makes of these writes. Null when each is stored as it is, which is told cheaply. */
export async function convertWrites(
  server: ServerGit,
  tree: string,
  writes: readonly FileWrite[],
): Promise<Map<RawPath, string> | null> {
  const files = writes.flatMap((write) => (write.content && write.mode !== '120000' ? [write] : []));
  if (files.length === 0) return null;
  if ((await hasBaseRules(server, tree, writes)) && !(await mayConvert(server, files))) return null;
  return inScratch(server, tree, async (scratch) => {
    await removeEntries(
      scratch.git,
      writes.filter((write) => !write.content).map((write) => toRawPath(write.path)),
    );
    for (const { path: file, content } of files) {
      const onDisk = path.join(scratch.place.directory, file);
      await mkdir(path.dirname(onDisk), { recursive: true });
      await writeFile(onDisk, content);
    }
    const paths = files.map((file) => toRawPath(file.path));
    const [refused] = describeLeftOut(await addFiles(scratch, paths), 'BLOCKS');
    if (refused)
      throw new CountersignError('CONFLICT', `${refused.message} Nothing was changed. ${refused.nextAction}`);
    const index = await listIndex(scratch.git);
    return new Map(paths.map((file) => [file, index.get(file)?.id ?? '']));
  });
}

/** Whether the attributes above these paths are still the base's. */
async function hasBaseRules(server: ServerGit, tree: string, writes: readonly FileWrite[]): Promise<boolean> {
  if (writes.some((write) => isAttributesFile(write.path))) return false;
  const folders = new Set(writes.flatMap((write) => foldersAbove(toRawPath(write.path))));
  const places = ['.gitattributes', ...[...folders].map((folder) => `${folder}/.gitattributes`)];
  const present = await server.place.store.trees.find(tree, places);
  const onBase = new Map(server.conversion.ruleFiles.map((file) => [file.path, file.id]));
  return places.every((place) => present.get(place)?.id === onBase.get(place));
}

async function mayConvert(
  { conversion }: ServerGit,
  files: readonly { path: string; content: Uint8Array }[],
): Promise<boolean> {
  // Without a carriage return there is no line ending to convert, but `safecrlf` may still refuse the file.
  const refuses =
    conversion.config.isOn('core.safecrlf') && conversion.config.get('core.safecrlf') !== 'warn';
  const hasLineEnds = (content: Uint8Array): boolean =>
    conversion.convertsLineEnds && (refuses || content.includes(CARRIAGE_RETURN));
  const suspects = files.filter(({ content }) => conversion.rewrites || hasLineEnds(content));
  const attributes = await conversion.attributesOf(suspects.map((file) => toRawPath(file.path)));
  return suspects.some(({ path: file, content }) => {
    const own: Attributes = attributes.get(toRawPath(file)) ?? {};
    const isText =
      own.text !== 'unset' &&
      (conversion.config.isOn('core.autocrlf') || (own.text ?? own.eol ?? own.crlf) !== undefined);
    const isRewritten =
      (nameIn(own.filter) ?? nameIn(own['working-tree-encoding'])) !== null || own.ident === 'set';
    return isRewritten || (isText && hasLineEnds(content));
  });
}
