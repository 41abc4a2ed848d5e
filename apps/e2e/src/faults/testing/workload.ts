import { setTimeout as sleep } from 'node:timers/promises';
import { codes, mutate, Session } from '../../api/testing/sessions';
import type { Countersign } from '../../harness';
import { shell, write } from '../../runs/testing/runs';
import { pick } from './faults';

const ENDED = ['LANDED', 'CANCELLED'];
const STATE = `status driver tree blockers { code } validations(kinds: [CHECK, BASELINE]) { status }`;

/** Starts a child that would outlast the test, so that one which nobody ends is found. */
export const LEAVE_CHILD = 'sleep 86400 &';

export interface Work {
  id: string;
  /** Its check fails, so it must never land. */
  isBroken: boolean;
  editsLeft: number;
  /** Only what a server has acknowledged. */
  writes: { checkpointId: string; path: string; content: string }[];
  notes: string[];
  approvedTrees: string[];
  /** The run that began it, with what its steps write. */
  run?: { id: string; files: Record<string, string> };
  state?: unknown;
}

/** People who edit, run, check and land through any server, and try again when an answer is an error. */
export class Workload {
  readonly started: Work[] = [];
  readonly errors = new Map<string, number>();
  startsMore = true;
  private givenUp = false;
  private serial = 0;

  constructor(
    private readonly servers: Countersign[],
    private readonly projectId: string,
    private readonly random: () => number,
  ) {}

  /** Resolves when `startsMore` is false and this person's last session has ended. */
  async person(): Promise<void> {
    let work: Work | null = null;
    while (!this.givenUp && (work || this.startsMore)) {
      try {
        work ??= await this.start();
        if (await this.step(work)) work = null;
      } catch (error) {
        const kind = `${error.code ?? ''} ${error.message}`
          .replace(/[0-9a-f-]{8,}|\/\S+/g, '…')
          .slice(0, 120);
        this.errors.set(kind, (this.errors.get(kind) ?? 0) + 1);
      }
      await sleep(300);
    }
  }

  giveUp(): void {
    this.givenUp = true;
  }

  /** Takes over a session whose start was never acknowledged. */
  async finish(id: string): Promise<void> {
    const work = { id, isBroken: false, editsLeft: 0, writes: [], notes: [], approvedTrees: [] };
    while (!this.givenUp && !(await this.step(work))) await sleep(100);
  }

  private async start(): Promise<Work> {
    const { projectId } = this;
    const server = pick(this.servers, this.random);
    const name = this.name();
    const steps = [
      write('edit', name, 'by a tool\n', 'CREATE'),
      shell('shell', `${LEAVE_CHILD} sleep 0.5; echo by a shell > s${name}`, {
        dependsOn: ['edit'],
        writes: [`s${name}`],
      }),
    ];
    const run = { projectId, goal: 'Run', mode: 'EXECUTE', approval: 'NONE', plan: { steps } };
    const begun =
      this.random() < 0.3
        ? await mutate(server, 'startRun', 'StartRunInput', run, 'id session { id }')
        : null;
    const { id } =
      begun?.session ??
      (await mutate(server, 'startSession', 'StartSessionInput', { projectId, prompt: 'Edit' }));
    const work: Work = {
      id,
      isBroken: this.random() < 0.15,
      editsLeft: 3,
      writes: [],
      notes: [],
      approvedTrees: [],
    };
    if (begun) work.run = { id: begun.id, files: { [name]: 'by a tool', [`s${name}`]: 'by a shell' } };
    this.started.push(work);
    return work;
  }

  /** Does the next thing that the session's state calls for. True when it has ended. */
  private async step(work: Work): Promise<boolean> {
    const session = new Session(pick(this.servers, this.random), work.id, '');
    const state = (work.state = await session.get(STATE));
    const isChecking = state.validations.some(({ status }) => ['QUEUED', 'RUNNING'].includes(status));
    if (ENDED.includes(state.status)) return true;
    if (state.status === 'LANDING' || state.driver !== null || isChecking) return false;

    const blockers = codes(state);
    const cancel = () => session.call('finalizeSession', 'FinalizeSessionInput', { status: 'CANCELLED' });
    if (work.editsLeft > 0) await this.edit(work, session);
    else if (blockers.includes('NO_CHANGES')) await cancel();
    else if (work.isBroken && state.validations.some(({ status }) => status === 'FAILED')) {
      await session.approve().catch(() => undefined);
      await session.call('landSession').catch(cancel);
    } else if (blockers.some((code) => code.startsWith('CHECK'))) await session.queue();
    else if (blockers.includes('NOT_APPROVED')) {
      await session.approve({ tree: state.tree });
      work.approvedTrees.push(state.tree);
    } else await session.call('landSession');
    return false;
  }

  private async edit(work: Work, session: Session): Promise<void> {
    const path = this.name();
    const content = work.isBroken ? 'broken\n' : `${this.random()}\n`;
    const { id: checkpointId } = await session.create(path, content);
    work.writes.push({ checkpointId, path, content });
    work.editsLeft -= 1;
    await session.call('addNote', 'AddNoteInput', { message: `Wrote ${path}` });
    work.notes.push(`Wrote ${path}`);
  }

  private name(): string {
    return `${(this.serial += 1)}.txt`;
  }
}
