import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { codes, mutate, Session } from '../../api/testing/sessions';
import type { Countersign } from '../../harness';
import { shell, write } from '../../runs/testing/runs';
import { pick } from './chance';
import { LEAVE_CHILD } from './project';

const ENDED = ['LANDED', 'CANCELLED'];
const STATE = `status driver tree queuePlace blockers { code message } validations(kinds: [CHECK, BASELINE]) { status }`;
const GATHERING_MS = 20_000;
/** Sessions that start within so many serial numbers ask for the same seat. */
const SEAT_SPAN = 12;

export interface Work {
  id: string;
  /** `broken` fails its check and `draft` is given up, so neither may land. `rival` fails beside another for its seat. */
  kind: 'good' | 'broken' | 'rival' | 'draft';
  /** The content of each file that it has yet to add. */
  edits: string[];
  /** Only what a server has acknowledged. */
  writes: { checkpointId: string; path: string; content: string }[];
  notes: string[];
  approvedTrees: string[];
  /** The run that began it, with what its steps write. */
  run?: { id: string; files: Record<string, string> };
  deletion?: 'asked' | 'acknowledged';
  state?: { status: string; queuePlace: number | null; blockers: { code: string }[] };
  givenUpFor?: object[];
}

/** People who edit, run, check, land and delete through any server, and try again when an answer is an error. */
export class Workload {
  readonly started: Work[] = [];
  /** How often each error was the answer, by its code and message. */
  readonly errors = new Map<string, number>();
  startsMore = true;
  private readonly waitingToLand = new Set<Work>();
  private gathersUntil = 0;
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
      await this.attempt(async () => {
        work ??= await this.start();
        if (await this.step(work)) work = null;
      });
      await sleep(300);
    }
  }

  giveUp(): void {
    this.givenUp = true;
  }

  /** Takes over a session that nobody drives, as when its start was never acknowledged. */
  async finish(id: string): Promise<void> {
    const work = this.started.find((one) => one.id === id) ?? workOf(id, 'draft', []);
    while (!this.givenUp && !(await this.step(work))) await sleep(100);
  }

  /** Gives up a draft of so much that the store must pack it. */
  growStore(): Promise<void> {
    return this.attempt(() => this.giveUpDraft(400_000));
  }

  deleteOne(): Promise<void> {
    const ended = () => this.started.findLast((one) => one.state?.status === 'CANCELLED' && !one.deletion);
    return this.attempt(async () => {
      if (!ended()) await this.giveUpDraft(100);
      const work = ended();
      work.deletion = 'asked';
      await this.sessionOf(work).call('deleteSession', 'SessionInput', {}, 'sessions');
      work.deletion = 'acknowledged';
    });
  }

  /** Holds approved sessions back until two can land at once. */
  async landTogether(): Promise<void> {
    this.gathersUntil = Date.now() + GATHERING_MS;
    while (this.waitingToLand.size < 2 && Date.now() < this.gathersUntil) await sleep(50);
    this.gathersUntil = 0;
    this.waitingToLand.clear();
  }

  longestQueue(): number {
    return Math.max(0, ...this.started.map(({ state }) => state?.queuePlace ?? 0));
  }

  private async attempt(action: () => Promise<void>): Promise<void> {
    try {
      await action();
    } catch (error) {
      const kind = `${error.code ?? ''} ${error.message}`.replace(/[0-9a-f-]{8,}|\/\S+/g, '…').slice(0, 200);
      this.errors.set(kind, (this.errors.get(kind) ?? 0) + 1);
    }
  }

  private async start(): Promise<Work> {
    const kind = pick(['good', 'good', 'good', 'good', 'rival', 'rival', 'broken'], this.random);
    const last = {
      good: `${this.random()}\n`,
      broken: `broken ${this.random()}\n`,
      rival: `seat ${Math.floor(this.serial / SEAT_SPAN)}\n`,
    }[kind];
    const { id, run } = this.random() < 0.3 ? await this.startRun() : { id: await this.startSession() };
    const work = { ...workOf(id, kind, [`${this.random()}\n`, last]), run };
    this.started.push(work);
    return work;
  }

  private async giveUpDraft(bytes: number): Promise<void> {
    const work = workOf(await this.startSession(), 'draft', [randomBytes(bytes).toString('base64')]);
    this.started.push(work);
    await this.edit(work);
    await this.cancel(work);
  }

  private async startSession(): Promise<string> {
    const input = { projectId: this.projectId, prompt: 'Edit' };
    return (await mutate(pick(this.servers, this.random), 'startSession', 'StartSessionInput', input)).id;
  }

  private async startRun(): Promise<Pick<Work, 'id' | 'run'>> {
    const name = this.name();
    const steps = [
      write('edit', name, 'by a tool\n', 'CREATE'),
      shell('shell', `${LEAVE_CHILD} sleep 0.5; echo by a shell > s${name}`, {
        dependsOn: ['edit'],
        writes: [`s${name}`],
      }),
    ];
    const input = {
      projectId: this.projectId,
      goal: 'Run',
      mode: 'EXECUTE',
      approval: 'NONE',
      plan: { steps },
    };
    const server = pick(this.servers, this.random);
    const { id, session } = await mutate(server, 'startRun', 'StartRunInput', input, 'id session { id }');
    return { id: session.id, run: { id, files: { [name]: 'by a tool', [`s${name}`]: 'by a shell' } } };
  }

  /** Does the next thing that the session's state calls for. True when it has ended. */
  private async step(work: Work): Promise<boolean> {
    const session = this.sessionOf(work);
    const state = (work.state = await session.get(STATE));
    const isChecking = state.validations.some(({ status }) => ['QUEUED', 'RUNNING'].includes(status));
    if (ENDED.includes(state.status)) return true;
    if (state.status === 'LANDING' || state.driver !== null || isChecking) return false;

    const blockers = codes(state);
    if (work.kind === 'draft') await this.cancel(work);
    else if (work.edits.length > 0) await this.edit(work);
    else if (blockers.includes('CHECK_FAILED')) {
      work.givenUpFor = state.blockers;
      await session.approve().catch(() => undefined);
      await session.call('landSession').catch(() => this.cancel(work));
    } else if (blockers.some((code) => /^(CHECK|MACHINE_FAULT)/.test(code))) await session.queue();
    else if (blockers.includes('NOT_APPROVED')) {
      await session.approve({ tree: state.tree });
      work.approvedTrees.push(state.tree);
    } else if (Date.now() < this.gathersUntil) this.waitingToLand.add(work);
    else await session.call('landSession');
    return false;
  }

  private async edit(work: Work): Promise<void> {
    const session = this.sessionOf(work);
    const path = this.name(work.edits.length > 1 && this.random() < 0.1 ? 'dep' : 'txt');
    const content = work.edits[0];
    // An edit whose answer was lost may have been made, and one seat must not be taken twice.
    const isMade =
      content.startsWith('seat') && (await session.get('diff { patch }')).diff.patch.includes(content);
    if (!isMade) work.writes.push({ checkpointId: (await session.create(path, content)).id, path, content });
    work.edits.shift();
    await session.call('addNote', 'AddNoteInput', { message: `Wrote ${path}` });
    work.notes.push(`Wrote ${path}`);
  }

  private async cancel(work: Work): Promise<void> {
    const input = { status: 'CANCELLED' };
    work.state = await this.sessionOf(work).call('finalizeSession', 'FinalizeSessionInput', input, STATE);
  }

  private sessionOf({ id }: Work): Session {
    return new Session(pick(this.servers, this.random), id, '');
  }

  private name(extension = 'txt'): string {
    return `${(this.serial += 1)}.${extension}`;
  }
}

function workOf(id: string, kind: Work['kind'], edits: string[]): Work {
  return { id, kind, edits, writes: [], notes: [], approvedTrees: [] };
}
