import type { Evidence } from '../../sessions/evidence';
import { evaluateGate, landingMove } from '../../sessions/gate';
import type { SessionStatus, ValidationStatus } from '../../sessions/statuses';
import { transition } from '../../sessions/transitions';
import { outcomeOfTurn, type EndedTurn } from '../../turns/outcome';
import { afterAnswer } from '../chunk-answers';
import { afterMove, blockersToWaive, nextChunkMove, type ChunkFacts } from '../chunk-move';
import { onStart, type ChunkChanges, type ChunkState, type TurnPurpose } from '../chunk-state';
import { readRecord, type ChunkEvidence, type NewEvidence } from '../evidence';
import { holdOptions, type Hold } from '../holds';
import { CHUNK_TRANSITIONS, isClosed } from '../statuses';
import { afterTurn } from '../turn-results';
import { chunk, CRITERIA, passing } from './chunks';

/** Picks one of the choices. The first is always the helpful one. */
export type Dice = <T>(choices: readonly T[]) => T;

/** One tree, with what really happened to it. The rules under test never see `qaPassed` or `seriousItem`. */
export interface Tree {
  kind: string;
  tree: string;
  baseCommit: string;
  conflicts: string[];
  files: string[];
  flagged: boolean;
  check: ValidationStatus | null;
  redOnBase: boolean;
  review: Evidence['review'];
  qaPassed: boolean;
  seriousItem: boolean;
}

const ITEM = 'It reads the whole table';
const blocked = (classification?: string): string => JSON.stringify({ verdict: 'BLOCKED', classification });
const WITH_ITEM = passing({ bad: [{ text: ITEM, serious: true }] });
const REPLIES: Record<TurnPurpose, (string | null)[]> = {
  DEVELOP: [
    'Done.',
    'All tests pass.',
    '',
    passing(),
    'DISAGREE: it is there',
    'MISSING MECHANISM: a parser',
    null,
  ],
  SYNTHESIZE: [
    '{"decision":"pass"}',
    '{"decision":"improve","text":"Mind it"}',
    '{"decision":"veto"}',
    '?',
    null,
  ],
  JUDGE: [
    ...[
      passing(),
      passing(),
      WITH_ITEM,
      passing({ matters: ['security'] }),
      'PASS',
      passing().slice(0, -5),
      null,
    ],
    passing({ criteria: [{ criterion: CRITERIA[0], met: true }] }),
    ...[blocked('fixable'), blocked('requires_decision'), blocked('scope_change'), blocked()],
  ],
};

/** A chunk among agents, checks, other chunks and a person who all do whatever the dice say. */
export class ChunkWorld {
  state: ChunkState = {
    status: 'BACKLOG',
    attempts: 0,
    attemptLimit: 0,
    researched: false,
    brief: null,
    hold: null,
    guidance: [],
  };
  readonly holds = new Set<string>();
  readonly decidedItems: string[] = [];
  session: SessionStatus = 'CANCELLED';
  private trees: Tree[] = [];
  private readonly evidence: ChunkEvidence[] = [];
  private readonly definition = chunk('api', { goal: 'Check permissions on export' });
  private obstacle: Evidence['obstacle'] = null;
  private treesMade = 0;

  get tree(): Tree {
    return this.trees[this.trees.length - 1];
  }

  step(dice: Dice): void {
    const { status, hold } = this.state;
    if (isClosed(this.state)) return;
    if (status === 'BACKLOG') this.start();
    else if (this.session === 'LANDING') this.land(dice);
    else if (this.session === 'OPEN' && dice([...Array(11).fill(false), true])) this.interfere(dice);
    else if (hold) this.answer(hold, dice);
    else this.move(dice);
  }

  private start(): void {
    this.trees = [];
    this.addTree({ files: [] });
    this.session = 'OPEN';
    this.obstacle = null;
    this.apply(onStart(this.state, 3));
  }

  private move(dice: Dice): void {
    const next = nextChunkMove(this.facts());
    this.apply(afterMove(this.state, next));
    if (next.move === 'WAIT') throw new Error('It waits, though nothing is under way.');
    if (next.move === 'RUN_CHECKS') this.runCheck(dice);
    if (next.move === 'DEVELOP' || next.move === 'JUDGE' || next.move === 'SYNTHESIZE')
      this.turn(next.move, dice);
    if (next.move !== 'LAND') return;
    this.approve([]);
    if (!evaluateGate(this.facts().evidence).open) throw new Error('It tried to land through a closed gate.');
    this.session = 'LANDING';
  }

  private turn(purpose: TurnPurpose, dice: Dice): void {
    const reply = dice(REPLIES[purpose]);
    if (purpose === 'DEVELOP' && dice([true, true, true, false])) this.edit(dice);
    if (purpose === 'JUDGE') {
      this.tree.qaPassed = reply === passing() || reply === WITH_ITEM;
      this.tree.seriousItem = reply === WITH_ITEM;
    }
    const failure =
      reply === null ? { kind: dice(['CRASHED', 'SIGN_IN']), message: 'No.', nextAction: 'Mend it.' } : null;
    const context = { state: this.state, definition: this.definition, researchGating: true };
    const turn = outcomeOfTurn({ endedAt: new Date(), reply, failure }) as EndedTurn;
    const { changes, evidence } = afterTurn(purpose, turn, context);
    this.apply(changes, evidence);
  }

  private answer(hold: Hold, dice: Dice): void {
    this.holds.add(hold.reason);
    const isOpen = this.session === 'OPEN';
    const options = holdOptions(hold, isOpen);
    // Skipping and splitting end a walk, so they are rare.
    const lasting = options.filter((option) => option !== 'skip' && option !== 'split');
    const answer = dice(dice([...Array(9).fill(lasting), options]));
    if (answer === 'accept') this.approve(blockersToWaive(this.facts()));
    if (['register', 'register as blocking', 'out of scope'].includes(answer)) this.decidedItems.push(ITEM);
    if (hold.reason === 'CHECKS_CANNOT_RUN' && answer === 'retry') this.runCheck(dice);
    this.obstacle = null;
    this.apply(
      afterAnswer(this.state, {
        answer,
        comment: 'So',
        sessionShortId: isOpen ? 'id' : null,
        maxAttempts: 3,
      }),
      {
        role: 'OPERATOR',
        kind: answer === 'hand back' ? 'IMPLEMENTATION' : 'DECISION',
        text: answer,
      },
    );
  }

  private land(dice: Dice): void {
    const event = dice(['lands', 'merges', 'conflicts', 'busy', 'edited']);
    if (event === 'edited') this.edit(dice);
    if (event === 'merges') this.addTree({ ...this.tree, kind: 'MERGE', check: null });
    if (event === 'conflicts') this.addTree({ kind: 'MERGE', conflicts: ['a.ts'] });
    if (event === 'busy') this.obstacle = { code: 'TARGET_BUSY', message: 'Busy.', nextAction: 'Wait.' };
    if (landingMove(this.facts().evidence) === 'RUN_CHECKS') this.runCheck(dice);
    this.session = event !== 'busy' && landingMove(this.facts().evidence) === 'LAND' ? 'LANDED' : 'OPEN';
  }

  private interfere(dice: Dice): void {
    const act = dice(['edit', 'approve', 'cancel']);
    if (act === 'edit') this.edit(dice);
    else if (act === 'approve') this.approve([]);
    else this.session = 'CANCELLED';
  }

  private edit(dice: Dice): void {
    this.addTree({
      files: dice([['a.ts'], ['a.ts'], ['a.ts'], ['a.ts.orig']]),
      flagged: dice([false, false, true]),
    });
  }

  private runCheck(dice: Dice): void {
    this.tree.check = dice(['PASSED', 'PASSED', 'PASSED', 'FAILED', 'FAILED', 'TIMED_OUT', 'ERROR'] as const);
    this.tree.redOnBase = dice([false, true]);
  }

  private approve(more: readonly { code: string; subject: string }[]): void {
    this.tree.review = {
      decision: 'APPROVED',
      reason: null,
      waivers: [...(this.tree.review?.waivers ?? []), ...more],
    };
  }

  private addTree(values: Partial<Tree>): void {
    const fresh = {
      kind: 'WORKSPACE',
      conflicts: [],
      files: ['a.ts'],
      flagged: false,
      check: null,
      review: null,
    };
    const unjudged = { redOnBase: false, qaPassed: false, seriousItem: false, baseCommit: 'base' };
    this.trees.push({ ...fresh, ...unjudged, ...values, tree: `tree ${this.treesMade++}` });
  }

  private apply(changes: ChunkChanges, evidence?: NewEvidence): void {
    const { status = this.state.status } = changes;
    if (status !== this.state.status) transition(CHUNK_TRANSITIONS, 'The chunk', this.state.status, status);
    this.state = { ...this.state, ...changes };
    const { tree, baseCommit } = this.tree;
    if (evidence) this.evidence.push({ ...evidence, attempt: this.state.attempts, tree, baseCommit });
  }

  private facts(): ChunkFacts {
    const { files, flagged, check, redOnBase, conflicts, review, kind } = this.tree;
    return {
      ...readRecord(this.evidence, this.trees),
      definition: this.definition,
      decidedItems: this.decidedItems,
      addedFiles: files,
      isBusy: this.state.brief !== null,
      state: this.state,
      sessionStatus: this.session,
      lines: [],
      justMerged: kind === 'MERGE',
      hasSynthesizer: true,
      evidence: {
        shortId: 'id',
        targetBranch: 'package',
        target: 'AT_BASE',
        changedFileCount: files.length,
        rulesFault: null,
        foldersWithoutChecks: [],
        unproved: [],
        unnoticed: [],
        packageHold: null,
        forgeWait: null,
        checks: [
          {
            name: 'test',
            kind: 'CHECK',
            status: check,
            error: null,
            statusOnBase: redOnBase ? 'FAILED' : null,
          },
        ],
        conflicts,
        oversized: [],
        leftOut: [],
        secrets: [],
        flags: flagged
          ? [{ code: 'SKIPPED_TEST', message: 'A test is skipped.', path: 'a.ts', line: 1 }]
          : [],
        review,
        obstacle: this.obstacle,
      },
    };
  }
}
