import {
  afterMove,
  afterTurn,
  briefFor,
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
import type { ChunkStanding } from '../chunk-facts.service';
import { ChunksService } from '../chunks.service';
import { PromptsService } from '../prompts.service';
import type { ChunkEntity, WorkPackageEntity } from '../work-package.entity';
import { WorkPackagesService } from '../work-packages.service';
import type { Reading } from './readings';

const ROLES: Record<TurnPurpose, { role: PromptedRole; name: string }> = {
  DEVELOP: { role: 'developer', name: 'the Developer' },
  REVIEW: { role: 'qa', name: 'QA' },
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

  async start(reading: Reading, known: ChunkStanding, purpose: TurnPurpose): Promise<void> {
    const { chunk, session, facts } = known;
    const { id: sessionId, projectId, workPackageId, commit, baseCommit, tree } = session;
    const { role, name } = ROLES[purpose];
    const instructions = await this.roles.instructions(projectId, role);
    const prompt = await this.promptFor(reading.workPackage, known, purpose);
    const results = facts.evidence.checks.map(
      (check) => ` ${check.name}: ${statusInWords(check.status ?? 'not run')}.`,
    );
    await reading.commit(async (workPackage) => {
      const { id } = await this.turns.start({
        scope: { owner: sessionAggregate(sessionId), projectId, sessionId, runId: null, workPackageId },
        role,
        instructions,
        prompt,
        // Only the Developer's edits are kept.
        ...(purpose === 'DEVELOP' ? { access: 'write' } : { access: 'read', commit }),
      });
      await this.chunks.change(
        workPackage,
        chunk,
        { ...afterMove(chunk, { move: purpose }), turn: { id, purpose, baseCommit, tree } },
        {
          role: 'ORCHESTRATOR',
          kind: 'HANDOFF',
          text: `Handed it to ${name}.${purpose === 'REVIEW' ? results.join('') : ''}`,
          turnId: id,
        },
      );
    });
  }

  /** Says whether the turn had ended. */
  async collect(
    reading: Reading,
    chunk: ChunkEntity,
    { id, purpose, ...content }: NonNullable<ChunkEntity['turn']>,
  ): Promise<boolean> {
    const { endedAt, status, reply, failure, agent } = await this.turns.get(id);
    if (endedAt === null) return false;
    const { definition, sessionId } = chunk;
    const { changes, evidence } = afterTurn(
      { purpose, reply: status === 'SUCCEEDED' ? (reply ?? '') : null, failure },
      { state: chunk, definition, researchGating: reading.workPackage.settings.policies.researchGating },
    );
    await reading.commit(async (workPackage) => {
      // A verdict names what QA was shown, whatever the session holds by now.
      const noted = { ...evidence, turnId: id, ...(purpose === 'REVIEW' && { content }) };
      await this.chunks.change(workPackage, chunk, { ...changes, turn: null }, noted);
      if (evidence.kind === 'IMPLEMENTATION' && sessionId !== null) {
        await actAs({ kind: 'agent', name: `Developer (${agent})` }, () =>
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
    if (purpose === 'REVIEW') return this.prompts.forQa(workPackage, known);
    const prompt = await this.prompts.forDeveloper(
      workPackage,
      known,
      known.chunk.brief ?? briefFor('DEVELOP'),
    );
    return purpose === 'SYNTHESIZE' ? synthesizerPrompt(prompt) : prompt;
  }
}
