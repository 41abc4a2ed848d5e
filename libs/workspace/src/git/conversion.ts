import { createHash } from 'node:crypto';
import path from 'node:path';
import { userVariables } from '../repository/user-git';
import { type Attributes, checkAttributes, isAttributesFile, type RuleFile } from './attributes';
import { baseFiles } from './base-files';
import type { Git, GitEnvironment } from './git';
import { asVariables, isolatedGit, shellWord } from './isolation';
import type { RawPath } from './raw-path';
import type { Source } from './source';
import type { Store } from './store';
import type { Setting, UserConfig } from './user-config';

/**
 * What a filter's failure means. ADD: the command fails, or the file would be stored as it is. EXACT: the same
 * for a checkout. LENIENT: the file keeps its stored bytes, as in a clone that lacks the key.
 */
export type Strictness = 'ADD' | 'EXACT' | 'LENIENT';

type Section = 'filter' | 'merge' | 'diff';

const COMMANDS: Record<Section, string[]> = {
  filter: ['clean', 'smudge', 'process'],
  merge: ['driver'],
  diff: ['textconv'],
};
/** These read no file of the tree, and a file that is meant for them must never be stored without them. */
const WELL_KNOWN = /^(lfs|git-crypt(-.+)?)$/;
/** Git puts a path in place of `%f`, so ours come in a variable. */
const AS_USER = 'eval "$COUNTERSIGN_AS_USER" || exit 1;';
const FOR_LFS = 'eval "$COUNTERSIGN_FOR_LFS" || exit 1;';
/** What git-lfs needs to reach a remote. */
const LFS_SETTING = /^(lfs\.(?!storage$)|(remote|credential|http|url|ssh)\.|core\.(sshcommand|askpass)$)/;
const OWN_VARIABLES = [
  ...[
    'DIR',
    'INDEX_FILE',
    'OBJECT_DIRECTORY',
    'ATTR_NOSYSTEM',
    'CONFIG_GLOBAL',
    'CONFIG_NOSYSTEM',
    'CONFIG_COUNT',
    'CONFIG_PARAMETERS',
  ],
  ...['AUTHOR_NAME', 'AUTHOR_EMAIL', 'COMMITTER_NAME', 'COMMITTER_EMAIL'],
].map((name) => `GIT_${name}`);

/**
 * How the user's git turns files into blobs and back, on one base. Settings and drivers are the user's, and a
 * driver runs among the base's files with the user's repository around it, so that it finds its keys and scripts.
 */
export class Conversion {
  /** The attributes that no session has written. */
  private readonly trustedText: string;
  private folder = '';

  private constructor(
    private readonly store: Store,
    private readonly source: Source,
    readonly config: UserConfig,
    readonly ruleFiles: readonly RuleFile[],
  ) {
    const { globalAttributes, localAttributes } = config.rules;
    this.trustedText = [
      globalAttributes,
      localAttributes,
      ...attributesAmong(ruleFiles).map(({ content }) => content.toString()),
    ]
      .join('\n')
      .replace(/^\s*#.*$/gm, '');
  }

  /** `uses` names the drivers, besides filters, that are going to run. */
  static async on(
    store: Store,
    commit: string,
    { source = store.source, uses = 'filter' }: { source?: Source; uses?: Section } = {},
  ): Promise<Conversion> {
    const [config, ruleFiles] = await Promise.all([source.config(), store.ruleFiles(commit)]);
    const conversion = new Conversion(store, source, config, ruleFiles);
    const isWhole = conversion.mayRunScript('filter') || conversion.mayRunScript(uses);
    const checkout = isWhole ? await source.checkout() : null;
    conversion.folder = await baseFiles(store, { commit, config, ruleFiles, isWhole, checkout });
    return conversion;
  }

  /** The base's files, or at least its attributes. */
  get files(): string {
    return path.join(this.folder, 'files');
  }

  /** Whether a filter, an encoding or `ident` may change some file of the base. */
  get rewrites(): boolean {
    return /\s(filter=|working-tree-encoding=|ident\b)/.test(this.trustedText);
  }

  get convertsLineEnds(): boolean {
    return this.config.isOn('core.autocrlf') || /\s(text|eol|crlf)\b/.test(this.trustedText);
  }

  usesLfs(ruleFiles: readonly RuleFile[]): boolean {
    const texts = [this.trustedText, ...ruleFiles.map(({ content }) => content)];
    return this.isDefined('filter', 'lfs') && texts.some((text) => text.includes('filter=lfs'));
  }

  /** Those that the base names. Any but that of Git LFS may be there to encrypt. */
  get filters(): string[] {
    return this.named('filter');
  }

  isDefined(section: Section, name: string): boolean {
    return this.defined(section).includes(name);
  }

  /** Equal for two trees whose files are converted alike. Empty when none is converted at all. */
  stampOf(ruleFiles: readonly RuleFile[]): string {
    const ids = [this.ruleFiles, ruleFiles].map((files) =>
      attributesAmong(files).map((file) => [file.path, file.id]),
    );
    const isPlain = ids.flat().length === 0 && !this.rewrites && !this.convertsLineEnds;
    if (isPlain && this.config.isOn('core.symlinks', true)) return '';
    return createHash('sha256')
      .update(JSON.stringify([this.config.digest, ids]))
      .digest('hex');
  }

  hasSameRules(ruleFiles: readonly RuleFile[]): boolean {
    return this.stampOf(ruleFiles) === this.stampOf(this.ruleFiles);
  }

  /** What the base and the user say of these paths, whatever a session says. */
  attributesOf(paths: readonly RawPath[]): Promise<Map<RawPath, Attributes>> {
    return checkAttributes(this.git(this.files), this.trustedText.trim() === '' ? [] : paths);
  }

  /** Git that converts as the user's does, and writes into the store. */
  git(workTree: string, env: GitEnvironment = {}, strictness: Strictness = 'LENIENT'): Git {
    const gitDirectory = path.join(this.folder, 'git');
    const environment = {
      GIT_DIR: gitDirectory,
      GIT_WORK_TREE: workTree,
      GIT_OBJECT_DIRECTORY: this.store.objects.directory,
      COUNTERSIGN_AS_USER: this.entering(this.source.gitDirectory ?? this.store.directory),
      COUNTERSIGN_FOR_LFS: this.entering(this.store.directory, this.lfsVariables(strictness)),
      ...env,
    };
    return isolatedGit(workTree, environment, [
      ['core.attributesFile', path.join(gitDirectory, 'attributes')],
      ...this.config.contentSettings,
      ...this.config.mergeSettings,
      // Two pointers always conflict, and one with markers in it would be stored as the file's content.
      ['merge.lfs.driver', 'false'],
      ...this.drivers(),
      ...this.requirements(strictness),
    ]);
  }

  private defined(section: Section): string[] {
    return this.config.namesIn(section, ...COMMANDS[section]);
  }

  private named(section: Section): string[] {
    return [...this.trustedText.matchAll(new RegExp(`\\s${section}=(\\S+)`, 'g'))].map(
      ([, name = '']) => name,
    );
  }

  private mayRunScript(section: Section): boolean {
    const used = new Set([...this.named(section), this.config.get(`${section}.default`)]);
    const isLocal = (name: string): boolean =>
      this.config.entries.some((entry) => entry.isLocal && entry.key.startsWith(`${section}.${name}.`));
    return this.defined(section).some((name) => !WELL_KNOWN.test(name) && (used.has(name) || isLocal(name)));
  }

  private drivers(): Setting[] {
    const keys = (['filter', 'merge', 'diff'] as const).flatMap((section) =>
      this.defined(section).flatMap((name) =>
        COMMANDS[section].map((command) => `${section}.${name}.${command}`),
      ),
    );
    return keys.flatMap((key): Setting[] => {
      const command = this.config.get(key);
      return command ? [[key, `${key.startsWith('filter.lfs.') ? FOR_LFS : AS_USER} ${command}`]] : [];
    });
  }

  /** Git goes on without a filter that fails or is not set up, unless it is required. */
  private requirements(strictness: Strictness): Setting[] {
    const has = (name: string, command: string): boolean =>
      Boolean(this.config.get(`filter.${name}.${command}`));
    const isRequired = (name: string): boolean => {
      if (!this.isDefined('filter', name)) return strictness === 'ADD';
      if (strictness === 'ADD') return has(name, 'clean') || has(name, 'process');
      return strictness === 'EXACT' && (has(name, 'smudge') || this.config.isOn(`filter.${name}.required`));
    };
    const names = new Set([...this.defined('filter'), ...this.named('filter'), 'lfs', 'git-crypt']);
    return [...names].filter(isRequired).flatMap((name): Setting[] => [
      [`filter.${name}.required`, 'true'],
      // It is then required in both directions, and a merge that renormalizes uses both.
      ...(strictness === 'ADD' && !has(name, 'smudge') ? [[`filter.${name}.smudge`, 'cat'] as const] : []),
    ]);
  }

  /** git-lfs runs in the store, or it would keep a session's objects in the user's repository. */
  private lfsVariables(strictness: Strictness): GitEnvironment {
    const { config, source, store } = this;
    return {
      ...(strictness === 'LENIENT' && { GIT_LFS_SKIP_DOWNLOAD_ERRORS: '1' }),
      ...asVariables([
        ...config.matching(LFS_SETTING),
        ...(source.url === null ? [] : [['remote.origin.url', source.url] as const]),
        // Only where it must be, since git-lfs would look for the objects of a `file://` remote there too.
        ...(config.get('lfs.storage') ? [['lfs.storage', store.lfs.directory] as const] : []),
        ['core.hooksPath', '/dev/null'],
      ]),
    };
  }

  /** A script that leaves our git's surroundings for the base's files, with the user's own settings. */
  private entering(gitDirectory: string, more: GitEnvironment = {}): string {
    const variables = { ...userVariables(), GIT_DIR: gitDirectory, GIT_WORK_TREE: this.files, ...more };
    const exports = Object.entries(variables).map(([name, value]) => `${name}=${shellWord(value)}`);
    return `cd ${shellWord(this.files)} && unset ${OWN_VARIABLES.join(' ')} && export ${exports.join(' ')}`;
  }
}

function attributesAmong(ruleFiles: readonly RuleFile[]): RuleFile[] {
  return ruleFiles.filter((file) => isAttributesFile(file.path));
}
