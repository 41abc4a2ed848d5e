import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Git, type GitEnvironment } from './git';
import type { ObjectFormat } from './types';
import type { Setting } from './user-config';

export const COUNTERSIGN_IDENTITY = { name: 'Countersign', email: 'countersign@localhost' } as const;

/** For `info/attributes`, which outranks any `.gitattributes`: a file holds its blob's bytes, and text is diffed. */
const EXACT_BYTES = '* -text -filter -ident !eol !working-tree-encoding !diff !merge\n';

const SETTINGS = Object.entries({
  'core.attributesFile': '/dev/null',
  'core.excludesFile': '/dev/null',
  'core.hooksPath': '/dev/null',
  'core.fsmonitor': 'false',
  'core.fsync': 'objects,pack-metadata,reference',
  'core.filesRefLockTimeout': '5000',
  'gc.auto': '0',
  'maintenance.auto': 'false',
});

/** Git that reads none of the user's configuration, runs no hooks, and syncs what it writes. */
export function isolatedGit(directory: string, env: GitEnvironment, more: readonly Setting[] = []): Git {
  return new Git(directory, {
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_ATTR_NOSYSTEM: '1',
    GIT_AUTHOR_NAME: COUNTERSIGN_IDENTITY.name,
    GIT_AUTHOR_EMAIL: COUNTERSIGN_IDENTITY.email,
    GIT_COMMITTER_NAME: COUNTERSIGN_IDENTITY.name,
    GIT_COMMITTER_EMAIL: COUNTERSIGN_IDENTITY.email,
    ...asVariables([...SETTINGS, ...more]),
    ...env,
  });
}

/** Settings as the environment gives them, where they outrank every file. */
export function asVariables(settings: readonly Setting[]): GitEnvironment {
  const variables = settings.flatMap(([key, value], index): Setting[] => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  return { GIT_CONFIG_COUNT: String(settings.length), ...Object.fromEntries(variables) };
}

interface GitDirectoryLayout {
  readonly objectFormat: ObjectFormat;
  readonly bare: boolean;
  /** Appended to `config`. */
  readonly config?: string;
  readonly files?: Readonly<Record<string, string>>;
}

/** Lays out a git-dir as gitrepository-layout(5) describes: no process, no template, and files as the ref format. */
export async function writeGitDirectory(directory: string, layout: GitDirectoryLayout): Promise<void> {
  const format =
    layout.objectFormat === 'sha1'
      ? '\trepositoryformatversion = 0\n'
      : `\trepositoryformatversion = 1\n[extensions]\n\tobjectformat = ${layout.objectFormat}\n`;
  const files = {
    HEAD: 'ref: refs/heads/session\n',
    config: `[core]\n\tbare = ${layout.bare}\n${format}${layout.config ?? ''}`,
    'info/attributes': EXACT_BYTES,
    ...layout.files,
  };
  await Promise.all(
    ['info', 'objects/info', 'objects/pack', 'refs/heads'].map((folder) =>
      mkdir(path.join(directory, folder), { recursive: true }),
    ),
  );
  await Promise.all(
    Object.entries(files).map(([name, content]) => writeFile(path.join(directory, name), content)),
  );
}

/** As git reads a value in its config, or a path in a list of them. */
export function quote(value: string): string {
  return `"${value.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}

/** For the commands that git hands to a shell. */
export function shellWord(value: string): string {
  return `'${value.replaceAll("'", `'\\''`)}'`;
}
