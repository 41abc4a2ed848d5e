import { mutate, Session, startSession } from '../../api/testing/sessions';
import { type Countersign, eventually, type Repository } from '../../harness';
import type { Hosted } from './hosted';

const FIELDS = `id status tree landedCommit blockers { code message nextAction } gate { nextStep }
  pullRequest { url number state branch headCommit waitsFor unchecked checks { name state required } approvedBy }`;

/** A user's clone of a hosted repository, as a project. */
export class ForgeProject {
  private constructor(
    private readonly countersign: Countersign,
    readonly id: string,
    readonly clone?: Repository,
  ) {}

  static async add(countersign: Countersign, hosted: Hosted, clone = hosted.clone()): Promise<ForgeProject> {
    const { id } = await mutate(countersign, 'addProject', 'AddProjectInput', { path: clone.path });
    return new ForgeProject(countersign, id, clone);
  }

  static async byUrl(countersign: Countersign, url: string): Promise<ForgeProject> {
    return new ForgeProject(
      countersign,
      (await mutate(countersign, 'addProject', 'AddProjectInput', { path: url })).id,
    );
  }

  start(prompt: string): Promise<Session> {
    return startSession(this.countersign, this.id, prompt);
  }

  async approved(files: Record<string, string> = { 'b.txt': 'b\n' }): Promise<Session> {
    const session = await this.start('Add b');
    for (const [file, content] of Object.entries(files)) session.write(file, content);
    await session.ready();
    return session;
  }

  /** With its pull request open, and waiting for the forge. */
  async proposed(
    files?: Record<string, string>,
  ): Promise<{ session: Session; number: number; branch: string; head: string }> {
    const session = await this.approved(files);
    await session.call('landSession');
    const { number, branch, headCommit } = (await waiting(session)).pullRequest;
    return { session, number, branch, head: headCommit };
  }

  async sessions(): Promise<Session[]> {
    const query = 'query ($id: ID) { sessions(filter: { projectId: $id }) { nodes { id workspacePath } } }';
    const { sessions } = (await this.countersign.graphql(query, { id: this.id })) as any;
    return sessions.nodes.map(({ id, workspacePath }) => new Session(this.countersign, id, workspacePath));
  }
}

/** The session, once it is as `holds` wants it. A failure shows how it was instead. */
export function until(session: Session, holds: (seen: any) => unknown): Promise<any> {
  return eventually(async () => {
    const seen = await session.get(FIELDS);
    if (!holds(seen)) throw new Error(`${String(holds)} never held of ${JSON.stringify(seen, null, 1)}`);
    return seen;
  });
}

export function waiting(session: Session, otherHeadThan?: string): Promise<any> {
  return until(
    session,
    ({ pullRequest }) =>
      pullRequest?.waitsFor?.includes('waits for') && pullRequest.headCommit !== otherHeadThan,
  );
}

export function landed(session: Session): Promise<any> {
  return until(session, ({ status }) => status === 'LANDED');
}

export function blockedBy(session: Session, code: string): Promise<any> {
  return until(session, ({ blockers }) => blockers.some((blocker) => blocker.code === code));
}

/** Answers the question that the gate asks, as a person in the inbox does. */
export async function approveWhenAsked(countersign: Countersign, session: Session): Promise<void> {
  const { id } = await eventually(
    async () => (await session.questions()).find(({ status }) => status === 'OPEN') ?? null,
  );
  await mutate(countersign, 'answerQuestion', 'AnswerQuestionInput', { questionId: id, answer: 'approve' });
}

export async function verify(countersign: Countersign, clone: Repository, range = 'HEAD'): Promise<string[]> {
  const { commits } = (
    await countersign.cli(['verify', range, '--repo', clone.path, '--json'])
  ).json() as any;
  return commits.map(({ status }) => status);
}
