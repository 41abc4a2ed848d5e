import type { Enclosures, TurnRequest } from '@countersign/agents';
import { Injectable } from '@nestjs/common';
import type { WorkScope } from '../../base/sessions/work-scope';
import { Redaction } from '../../platform/redaction';
import { attachedLine, AttachmentsService } from '../attachments/attachments.service';
import { Briefings } from './briefings';
import type { TurnEntity } from './conversation.entity';
import { ConversationsService } from './conversations.service';
import type { ActiveTurn } from './turn-hosts';
import { TurnHooks } from './turn-hooks';

type Told = Pick<TurnRequest, 'instructions' | 'prompt' | 'history' | 'earlier' | keyof Enclosures>;

/** Puts together all that an agent is told in a turn. */
@Injectable()
export class TurnInputs {
  constructor(
    private readonly redaction: Redaction,
    private readonly attachments: AttachmentsService,
    private readonly conversations: ConversationsService,
    private readonly briefings: Briefings,
    private readonly hooks: TurnHooks,
  ) {}

  async for({ turn, scope, transcript }: ActiveTurn): Promise<Told> {
    const before = (await this.conversations.turnsOf(turn.conversationId)).filter(({ id }) => id !== turn.id);
    const earlier: Enclosures[] = [];
    for (const one of before) earlier.push(await this.enclosures(one, scope, earlier.length === 0));
    const present = await this.enclosures(turn, scope, before.length === 0);
    if (present.attachments.length > 0 && turn.begunBy.length === 0)
      transcript.emit({ type: 'notice', text: attachedLine(present.attachments) });
    return {
      ...present,
      earlier,
      instructions: this.redaction.text(await this.briefings.after(turn.instructions, scope, turn.commit)),
      prompt: turn.prompt,
      history: before.flatMap(({ id, prompt, reply }) =>
        reply === null ? [] : { turnId: id, prompt, reply },
      ),
    };
  }

  /** Call it before `for`. The function that it gives says whether the turn has been sent more files since. */
  async watchFiles(turnId: string): Promise<() => Promise<boolean>> {
    const known = await this.attachments.count(turnId);
    return async () => (await this.attachments.count(turnId)) > known;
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
}
