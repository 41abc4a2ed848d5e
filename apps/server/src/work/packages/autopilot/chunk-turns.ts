import {
  afterMove,
  afterTurn,
  briefFor,
  handoff,
  outcomeOfTurn,
  statusInWords,
  synthesizerPrompt,
  type PromptedRole,
  type TurnPurpose,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { TurnsService } from '../../../agents/conversations/turns.service';
import { RolesService } from '../../../base/roles/roles.service';
import { NotesService } from '../../../base/sessions/notes.service';
import { sessionAggregate } from '../../../base/sessions/sessions.service';
import { actAs } from '../../../platform/auth/actor';
import type { Reading } from '../../advancer';
import type { ChunkStanding } from '../chunk-facts.service';
import { ChunksService } from '../chunks.service';
import { PromptsService } from '../prompts.service';
import { STORED_JUDGE, type ChunkEntity, type WorkPackageEntity } from '../work-package.entity';
import { WorkPackagesService } from '../work-packages.service';

const ROLES: Record<TurnPurpose, { role: PromptedRole; name: string }> = {
  DEVELOP: { role: 'developer', name: 'the Developer' },
  JUDGE: { role: 'qa', name: 'QA' },
  SYNTHESIZE: { role: 'prompt-synthesizer', name: 'the Prompt Synthesizer' },
};

/** Hands a chunk to a role, and takes in its reply. Each turn is a new conversation. */
@Injectable()
export class ChunkTurns {
  constructor(
    private readonly notes: NotesService,
    private readonly turns: TurnsService,
    private readonly roles: RolesService,
    private readonly packages: WorkPackagesService,
    private readonly chunks: ChunksService,
    private readonly prompts: PromptsService,
  ) {}

  async start(
    reading: Reading<WorkPackageEntity>,
    known: ChunkStanding,
    purpose: TurnPurpose,
  ): Promise<void> {
    const { chunk, session, facts } = known;
    const { id: sessionId, projectId, workPackageId, commit, baseCommit, tree } = session;
    const { role, name } = ROLES[purpose];
    const instructions = await this.roles.instructions(projectId, role);
    const prompt = await this.promptFor(reading.seen, known, purpose);
    const unreadDiffParts = purpose === 'JUDGE' ? await this.prompts.unquotedDiffParts(known) : null;
    const results = facts.evidence.checks.map(
      (check) => ` ${check.name}: ${statusInWords(check.status ?? 'not run')}.`,
    );
    await reading.commit(async (workPackage) => {
      const { id } = await this.turns.start({
        scope: { owner: sessionAggregate(sessionId), projectId, sessionId, runId: null, workPackageId },
        role,
        instructions,
        prompt,
        unreadDiffParts,
        // Only the Developer's edits are kept.
        ...(purpose === 'DEVELOP' ? { access: 'write' } : { access: 'read', commit }),
      });
      const turn = { id, purpose: purpose === 'JUDGE' ? STORED_JUDGE : purpose, baseCommit, tree };
      const changes = { ...afterMove(chunk, { move: purpose }), turn };
      const text = `Handed it to ${name}.${purpose === 'JUDGE' ? results.join('') : ''}`;
      await this.chunks.change(workPackage, chunk, changes, { ...handoff(text), turnId: id });
    });
  }

  /** Says whether the turn had ended. */
  async collect(
    reading: Reading<WorkPackageEntity>,
    chunk: ChunkEntity,
    { id, purpose: stored, ...content }: NonNullable<ChunkEntity['turn']>,
  ): Promise<boolean> {
    const purpose = stored === STORED_JUDGE ? 'JUDGE' : stored;
    const turn = await this.turns.get(id);
    const outcome = outcomeOfTurn(turn);
    if (outcome.state === 'UNDER_WAY') return false;
    const { definition, sessionId } = chunk;
    const { researchGating } = reading.seen.settings.policies;
    const { changes, evidence } = afterTurn(purpose, outcome, {
      state: chunk,
      definition,
      researchGating,
      unreadDiffParts: turn.unreadDiffParts,
    });
    await reading.commit(async (workPackage) => {
      // A verdict names what QA was shown, whatever the session holds by now.
      const noted = { ...evidence, turnId: id, ...(purpose === 'JUDGE' && { content }) };
      await this.chunks.change(workPackage, chunk, { ...changes, turn: null }, noted);
      if (evidence.kind === 'IMPLEMENTATION' && sessionId !== null) {
        await actAs({ kind: 'agent', name: `Developer (${turn.agent})` }, () =>
          this.notes.addNote({ sessionId, level: 'INFO', message: evidence.text }),
        );
      }
      if (!evidence.verdict) return;
      const { verdict, classification, findings } = evidence.verdict;
      await this.packages.record(workPackage, {
        type: 'chunk.reviewed',
        summary: `QA ${verdict === 'PASS' ? 'passed' : 'blocked'} ${definition.key}.`,
        data: { chunkKey: definition.key, sessionId, verdict, classification, findings, ...content },
      });
    });
    return true;
  }

  private async promptFor(
    workPackage: WorkPackageEntity,
    known: ChunkStanding,
    purpose: TurnPurpose,
  ): Promise<string> {
    if (purpose === 'JUDGE') return this.prompts.forQa(workPackage, known);
    const prompt = await this.prompts.forDeveloper(
      workPackage,
      known,
      known.chunk.brief ?? briefFor('DEVELOP'),
    );
    return purpose === 'SYNTHESIZE' ? synthesizerPrompt(prompt) : prompt;
  }
}
