import type { Store } from '../git';
import { textOrNull } from '../repository/user-git';

interface Link {
  id: string;
  parents: string[];
  subject: string;
}

/** How the store's commits stand to each other, for a branch that a forge and other people also write. */
export class Ancestry {
  constructor(private readonly store: Store) {}

  mergeBase(one: string, other: string): Promise<string | null> {
    return textOrNull(this.store.git, ['merge-base', one, other]);
  }

  /** In their order, those that no other of them contains. */
  async independent(commits: readonly string[]): Promise<string[]> {
    const kept = await this.store.git.text(['merge-base', '--independent', ...commits]);
    return [...new Set(commits)].filter((commit) => kept.includes(commit));
  }

  async isLinear(base: string, head: string): Promise<boolean> {
    return (await this.links([`${base}..${head}`])).every(({ parents }) => parents.length === 1);
  }

  /**
   * Where the target was before a forge merged `base..head` as `merged`. A rebase leaves a copy of each commit, and
   * `rebased` names those before the last.
   */
  async beforeMerge(
    merged: string,
    base: string,
    head: string,
  ): Promise<{ before: string; rebased: string[] }> {
    const own = await this.links(['--no-merges', `${base}..${head}`]);
    const line = await this.links(['--first-parent', `--max-count=${Math.max(own.length, 1)}`, merged]);
    const subjects = (links: Link[]): string =>
      links
        .map(({ subject }) => subject)
        .sort()
        .join('\n');
    const isCopy = line.every(({ parents }) => parents.length === 1) && subjects(line) === subjects(own);
    const added = isCopy ? line : line.slice(0, 1);
    return { before: added.at(-1)?.parents[0] ?? base, rebased: added.slice(1).map(({ id }) => id) };
  }

  private async links(range: readonly string[]): Promise<Link[]> {
    const entries = await this.store.git.fields(['log', '-z', '--format=%H %P%n%s', ...range, '--']);
    return entries.map((entry) => {
      const [ids = '', subject = ''] = entry.split('\n');
      const [id = '', ...parents] = ids.trim().split(' ');
      return { id, parents, subject };
    });
  }
}
