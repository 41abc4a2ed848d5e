import {
  briefFor,
  CountersignError,
  developerPrompt,
  DIFF_PARTS_QUOTED,
  isClosed,
  qaPrompt,
  statusInWords,
  UNREADABLE_PART,
  type Brief,
  type PromptFacts,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { DiffReader } from '../../agents/conversations/diff-reader';
import { RolesService } from '../../base/roles/roles.service';
import { digest } from '../../platform/digest';
import { Redaction } from '../../platform/redaction';
import { ChunkFactsService, type ChunkStanding } from './chunk-facts.service';
import { ChunksService } from './chunks.service';
import type { ChunkPromptArgs, ChunkPromptModel, PromptKind } from './prompt.model';
import type { ChunkEntity, WorkPackageEntity } from './work-package.entity';
import { WorkPackagesService } from './work-packages.service';

/** Builds a chunk's prompts from its present state, for its turns and for previews alike. */
@Injectable()
export class PromptsService {
  constructor(
    private readonly redaction: Redaction,
    private readonly diffs: DiffReader,
    private readonly roles: RolesService,
    private readonly packages: WorkPackagesService,
    private readonly chunks: ChunksService,
    private readonly facts: ChunkFactsService,
  ) {}

  async forDeveloper(workPackage: WorkPackageEntity, known: ChunkStanding, brief: Brief): Promise<string> {
    return developerPrompt(await this.promptFacts(workPackage, known), brief);
  }

  async forQa(workPackage: WorkPackageEntity, known: ChunkStanding): Promise<string> {
    const { facts } = known;
    return qaPrompt({
      ...(await this.promptFacts(workPackage, known)),
      diff: await this.diffs.read(known.session),
      flags: facts.evidence.flags.map(({ message }) => message),
      lines: facts.lines,
      fault: facts.qaFaults.at(-1) ?? null,
    });
  }

  /** What QA's prompt leaves out of the diff. */
  async unquotedDiffParts({ session }: ChunkStanding): Promise<number[]> {
    const { parts, isWhole } = await this.diffs.read(session);
    const unquoted = parts.map((_, index) => index + 1).slice(DIFF_PARTS_QUOTED);
    return isWhole ? unquoted : [UNREADABLE_PART, ...unquoted];
  }

  async preview({ workPackageId, chunkKey, kind, stamp: seen }: ChunkPromptArgs): Promise<ChunkPromptModel> {
    const workPackage = await this.packages.get(workPackageId);
    const chunk = await this.chunks.get(workPackage.id, chunkKey);
    if (isClosed(chunk))
      stale(`The chunk is ${statusInWords(chunk.status)}, so it has no prompt. Choose another.`);
    const session = await this.chunks.sessionOf(chunk);
    const known = session && (await this.facts.of(chunk, session));
    const role = kind === 'QA' ? 'qa' : 'developer';
    const instructions = await this.roles.instructions(workPackage.projectId, role);
    const text = this.redaction.text(await this.textOf(workPackage, chunk, known, kind));
    const stamp = digest(instructions, text, session?.baseCommit ?? null, session?.tree ?? null).slice(0, 16);
    if ((seen ?? stamp) !== stamp)
      stale('The chunk has changed since that prompt was built. Preview it again.');
    return { kind, role, instructions, text, stamp };
  }

  private async textOf(
    workPackage: WorkPackageEntity,
    chunk: ChunkEntity,
    known: ChunkStanding | null,
    kind: PromptKind,
  ): Promise<string> {
    const { definition, guidance, brief, hold } = chunk;
    if (kind === 'DEVELOPER') {
      const first = brief?.kind === 'DEVELOP' ? brief : briefFor('DEVELOP');
      return developerPrompt(
        { settings: workPackage.settings, definition, guidance, notes: null, results: [] },
        first,
      );
    }
    if (kind === 'FIX') {
      const fix = brief ?? (hold && briefFor('FIX', hold.details ?? hold.summary));
      if (!known || !fix?.feedback)
        stale('Nothing in the chunk waits to be fixed. Preview the Developer’s prompt instead.');
      return this.forDeveloper(workPackage, known, fix);
    }
    if (known?.standing.gate.nextStep !== 'APPROVE' && known?.standing.gate.nextStep !== 'LAND')
      stale(
        'QA reviews only changes whose checks have passed, and the chunk has none now. Try again once it has.',
      );
    return this.forQa(workPackage, known);
  }

  private async promptFacts(
    { settings }: WorkPackageEntity,
    { chunk, standing, facts }: ChunkStanding,
  ): Promise<PromptFacts> {
    const { definition, guidance } = chunk;
    return {
      settings,
      definition,
      guidance,
      notes: facts.notes,
      results: await this.facts.results(standing),
    };
  }
}

function stale(message: string): never {
  throw new CountersignError('STALE', message);
}
