import { createHash } from 'node:crypto';

export interface ConfigEntry {
  /** As git lists it: the section and the variable in lower case, and the subsection as it was typed. */
  readonly key: string;
  readonly value: string;
  /** Whether it is the repository's own, and not the person's or the machine's. */
  readonly isLocal: boolean;
}

/** The attributes and ignore rules that no tree holds. */
export interface OutsideRules {
  /** The machine's and the person's, which a `.gitattributes` outranks. */
  readonly globalAttributes: string;
  /** `info/attributes`, which outranks a `.gitattributes`. */
  readonly localAttributes: string;
  readonly ignored: string;
}

export type Setting = readonly [key: string, value: string];

const CONTENT_SETTING =
  /^core\.(autocrlf|eol|safecrlf|filemode|symlinks|ignorecase|precomposeunicode|checkroundtripencoding)$/;
const MERGE_SETTING =
  /^(merge\.(renormalize|renames|renamelimit|directoryrenames|conflictstyle|default)|diff\.(renames|renamelimit|algorithm))$/;

/** What the user's own git reads in their repository. */
export class UserConfig {
  /** Names all that can change how a file is stored or checked out. */
  readonly digest: string;

  constructor(
    readonly entries: readonly ConfigEntry[],
    readonly rules: OutsideRules,
  ) {
    const drivers = this.matching(/^(filter|lfs|merge|diff)\./);
    const content = [this.contentSettings, drivers, rules.globalAttributes, rules.localAttributes];
    this.digest = createHash('sha256').update(JSON.stringify(content)).digest('hex');
  }

  get contentSettings(): Setting[] {
    return this.matching(CONTENT_SETTING);
  }

  get mergeSettings(): Setting[] {
    return this.matching(MERGE_SETTING);
  }

  /** Whether every checkout of the repository has just these settings, on any branch. */
  get isSameEverywhere(): boolean {
    return this.matching(/^(include|includeif)\.|^extensions\.worktreeconfig$/).length === 0;
  }

  get(key: string): string | undefined {
    return this.entries.findLast((entry) => entry.key === key)?.value;
  }

  /** A word such as `input` counts as on. */
  isOn(key: string, byDefault = false): boolean {
    const value = this.get(key);
    return value === undefined ? byDefault : !/^(false|no|off|0|)$/i.test(value);
  }

  /** The names under which any of these variables has a value, such as `lfs` for `filter.lfs.clean`. */
  namesIn(section: string, ...variables: string[]): string[] {
    const pattern = new RegExp(`^${section}\\.(.+)\\.(?:${variables.join('|')})$`);
    const names = this.entries.flatMap(({ key }) => (this.get(key) ? (pattern.exec(key)?.[1] ?? []) : []));
    return [...new Set(names)];
  }

  matching(pattern: RegExp): Setting[] {
    return this.entries.filter(({ key }) => pattern.test(key)).map(({ key, value }) => [key, value]);
  }
}

/** Reads what `git config -z --list` prints of one entry. A key alone means true. */
export function parseSetting(record: string): Setting {
  const end = record.indexOf('\n');
  return end === -1 ? [record, 'true'] : [record.slice(0, end), record.slice(end + 1)];
}
