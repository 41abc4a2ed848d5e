import type { Git } from '../git';
import { SYNCED, textOrNull, userGit } from '../repository/user-git';

export const RECEIPTS_REF = 'refs/notes/countersign';

const NOTES = ['notes', '--ref', RECEIPTS_REF];
const AUTHOR = {
  GIT_AUTHOR_NAME: 'Countersign',
  GIT_AUTHOR_EMAIL: 'countersign@localhost',
  GIT_COMMITTER_NAME: 'Countersign',
  GIT_COMMITTER_EMAIL: 'countersign@localhost',
};

/** The receipts of a repository, each a git note on its commit. */
export class ReceiptNotes {
  private readonly git: Git;

  constructor(root: string) {
    this.git = userGit(root, AUTHOR);
  }

  async write(commit: string, envelope: string): Promise<void> {
    await this.git.text([...SYNCED, ...NOTES, 'add', '--force', '--file', '-', commit], { input: envelope });
  }

  read(commit: string): Promise<string | null> {
    return textOrNull(this.git, [...NOTES, 'show', commit]);
  }

  tip(): Promise<string | null> {
    return textOrNull(this.git, ['show-ref', '--verify', '--hash', RECEIPTS_REF]);
  }

  /** Takes in another clone's. Where both have signed for one commit, ours stays. */
  async merge(theirs: string): Promise<void> {
    await this.git.text([...SYNCED, ...NOTES, 'merge', '--quiet', '--strategy=ours', theirs]);
  }

  /** The commits that have one. */
  async list(): Promise<string[]> {
    const lines = await this.git.text([...NOTES, 'list']);
    return lines.split('\n').flatMap((line) => line.split(' ')[1] ?? []);
  }
}
