import type { Enclosures, TurnRequest } from '@countersign/agents';
import { fenced, listOf, UNREADABLE_PART } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { SessionsService } from '../../base/sessions/sessions.service';
import type { WorkScope } from '../../base/sessions/work-scope';
import type { Candidate } from '../../base/settings/agents.service';
import { Redaction } from '../../platform/redaction';
import { AttachmentsService } from '../attachments/attachments.service';
import { Briefings } from './briefings';
import type { TurnEntity } from './conversation.entity';
import { ConversationsService } from './conversations.service';
import { DiffReader } from './diff-reader';
import type { ActiveTurn } from './turn-hosts';
import { TurnHooks } from './turn-hooks';

/** About 100,000 tokens with those in the prompt, which today's coding agents can hold. */
const MOST_PARTS_APPENDED = 12;

type Told = Pick<TurnRequest, 'instructions' | 'prompt' | 'history' | 'earlier' | keyof Enclosures>;

/** Puts together all that an agent is told in a turn. */
@Injectable()
export class TurnInputs {
  constructor(
    private readonly redaction: Redaction,
    private readonly sessions: SessionsService,
    private readonly attachments: AttachmentsService,
    private readonly conversations: ConversationsService,
    private readonly briefings: Briefings,
    private readonly diffs: DiffReader,
    private readonly hooks: TurnHooks,
  ) {}

  /** `diffParts`: the unread parts of the diff that the prompt has gained. */
  async for(active: ActiveTurn, { kind }: Candidate): Promise<Told & { diffParts: number[] }> {
    const { turn, scope, transcript } = active;
    const before = (await this.conversations.turnsOf(turn.conversationId)).filter(({ id }) => id !== turn.id);
    const earlier: Enclosures[] = [];
    for (const one of before) earlier.push(await this.enclosures(one, scope, earlier.length === 0));
    const present = await this.enclosures(turn, scope, before.length === 0);
    if (present.attachments.length > 0 && turn.begunBy.length === 0) {
      const names = listOf(
        present.attachments.map(({ name }) => name),
        10,
      );
      transcript.emit({ type: 'notice', text: `Attached: ${names}.` });
    }
    // A model reads the rest with a tool. What an outside agent reads by itself cannot be known.
    const diffParts =
      kind === 'MODEL'
        ? []
        : turn.unreadDiffParts.filter((part) => part !== UNREADABLE_PART).slice(0, MOST_PARTS_APPENDED);
    return {
      ...present,
      earlier,
      diffParts,
      instructions: this.redaction.text(await this.briefings.after(turn.instructions, scope, turn.commit)),
      prompt: turn.prompt + (await this.restOfDiff(scope, diffParts)),
      history: before.flatMap(({ id, prompt, reply }) =>
        reply === null ? [] : { turnId: id, prompt, reply },
      ),
    };
  }

  /** The files of a run, a requirement or a package go with the first prompt of each of its conversations. */
  private async enclosures(turn: TurnEntity, scope: WorkScope, isFirst: boolean): Promise<Enclosures> {
    const shared = isFirst ? [scope.owner.id, scope.runId ?? [], scope.workPackageId ?? []].flat() : [];
    const wasAsked = turn.endedAt === null || turn.contextIds !== null;
    return {
      turnId: turn.id,
      context: wasAsked ? this.redaction.text(await this.hooks.contextFor(turn, scope)) : '',
      attachments: await this.attachments.of(turn.id, ...shared),
    };
  }

  private async restOfDiff({ sessionId }: WorkScope, numbers: readonly number[]): Promise<string> {
    if (sessionId === null || numbers.length === 0) return '';
    const { parts } = await this.diffs.read(await this.sessions.get(sessionId));
    return `\n## The diff, continued\n${fenced(numbers.map((number) => parts[number - 1]).join(''))}\n`;
  }
}
