import {
  CountersignError,
  DEFAULT_CONFIDENCE,
  parseMemoryFile,
  pick,
  renderMemoryFile,
  shortId,
  storableText,
  supersederOf,
  traitsAfter,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import type { SelectQueryBuilder } from 'typeorm';
import { Database } from '../../platform/database/database';
import { readNewest, type Page } from '../../platform/graphql/paging';
import { Journal } from '../../platform/journal/journal';
import { ServerConfig } from '../../platform/server-config';
import { runAside, YAML_WEIGHT } from '../../platform/threads';
import { requireVersion } from '../../platform/versions';
import { MEMORY, MemoryStore, versionOfMemory, type UnsavedMemory } from './memory-store';
import { MemoryWriter } from './memory-writer';
import { MemoryEntity } from './memory.entity';
import type {
  CorrectMemoryInput,
  ImportMemoryFileInput,
  MemoriesArgs,
  MemoryFileArgs,
  MemoryFilter,
  MemoryInput,
  RememberInput,
} from './memory.input';
import type { MemoryImportModel } from './memory.model';
import { Places } from './places';

const EXPORTED = [
  'id',
  'text',
  'scope',
  'source',
  'confidence',
  'domain',
  'validUntil',
  'conflictGroup',
  'sourcePriority',
  'relatedIds',
] as const;

@Injectable()
export class MemoriesService {
  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly places: Places,
    private readonly store: MemoryStore,
    private readonly writer: MemoryWriter,
  ) {}

  async list({ filter, ...page }: MemoriesArgs): Promise<Page<MemoryEntity>> {
    return readNewest(page, this.config.limits, await this.matching(filter));
  }

  /** Oldest first: an import takes a later row for a newer one, so the same facts are live afterwards. */
  async asFile({ filter, format }: MemoryFileArgs): Promise<string> {
    const memories = await (await this.matching(filter)).orderBy('memory.position').getMany();
    return renderMemoryFile(
      memories.map((memory) => pick(memory, [...EXPORTED])),
      format,
    );
  }

  /** As seen from a project, or else from where the memory was said. */
  async supersederOf(memory: UnsavedMemory, projectId?: string | null): Promise<MemoryEntity | null> {
    if (memory.conflictGroup === null) return null;
    const place = projectId ? await this.places.of(projectId) : memory;
    return supersederOf(memory.id, await this.store.inGroups([memory.conflictGroup]), place, new Date());
  }

  async related({ relatedIds }: UnsavedMemory): Promise<MemoryEntity[]> {
    return relatedIds.length === 0 ? [] : [...(await this.store.read(relatedIds)).memories.values()];
  }

  async remember({ projectId, ...statement }: RememberInput): Promise<UnsavedMemory> {
    return (await this.writer.saveOne({ statement, projectId })).memory;
  }

  async import(inputs: readonly RememberInput[]): Promise<UnsavedMemory[]> {
    const saved = await this.writer.save(
      inputs.map(({ projectId, ...statement }, index) => ({
        statement,
        projectId,
        label: `Row ${index + 1}`,
      })),
    );
    return saved.map(({ memory }) => memory);
  }

  async importFile({ name, content, projectId, scope }: ImportMemoryFileInput): Promise<MemoryImportModel> {
    await this.places.of(projectId);
    const rows = await runAside(content.length * YAML_WEIGHT, parseMemoryFile, name, content, scope);
    const saved = await this.writer.save(rows.map((row) => ({ ...row, projectId })));
    const added = saved.filter(({ isNew }) => isNew).length;
    return { added, known: saved.length - added };
  }

  promote(input: MemoryInput): Promise<UnsavedMemory> {
    return this.journal.withLock(MEMORY, async () => {
      const memory = await this.seen(input);
      const confidence = Math.max(memory.confidence, DEFAULT_CONFIDENCE);
      return this.replace({ ...memory, source: 'EXPLICIT', confidence, validUntil: null }, 'Promoted');
    });
  }

  correct({ memoryId, version, projectId, ...given }: CorrectMemoryInput): Promise<UnsavedMemory> {
    return this.journal.withLock(MEMORY, async () => {
      const memory = await this.seen({ memoryId, version });
      const { statement, place, fingerprint } = await this.writer.prepare({
        projectId: projectId ?? memory.projectId,
        statement: {
          ...memory,
          ...Object.fromEntries(Object.entries<unknown>(given).filter(([, value]) => value !== undefined)),
          text: given.text ?? memory.text,
          scope: given.scope ?? memory.scope,
        },
      });
      const [twin] = await this.store.withFingerprints([fingerprint]);
      if (twin && twin.id !== memory.id) {
        const message = `Memory ${shortId(twin.id)} already says that. Forget this one instead.`;
        throw new CountersignError('CONFLICT', message);
      }
      if (statement.text !== memory.text) await this.store.noteCorrection(memory.id);
      const traits = traitsAfter(statement, place, undefined, new Date());
      return this.replace({ ...memory, ...traits, text: statement.text, fingerprint }, 'Corrected');
    });
  }

  private async matching(filter: MemoryFilter | null | undefined): Promise<SelectQueryBuilder<MemoryEntity>> {
    const query = this.database.repository(MemoryEntity).createQueryBuilder('memory');
    query.where('(memory.valid_until IS NULL OR memory.valid_until > :now)', { now: new Date() });
    if (filter?.projectId) {
      query.andWhere(
        `(memory.scope = 'USER' OR memory.project_id = :projectId OR (memory.scope = 'REPOSITORY' AND memory.repository_id = :repositoryId))`,
        await this.places.of(filter.projectId),
      );
    }
    if (filter?.scopes?.length) query.andWhere('memory.scope = ANY(:scopes)', { scopes: filter.scopes });
    if (filter?.sources?.length) query.andWhere('memory.source = ANY(:sources)', { sources: filter.sources });
    if (filter?.domain)
      query.andWhere('lower(memory.domain) = lower(:domain)', { domain: storableText(filter.domain) });
    return query;
  }

  private async seen({ memoryId, version }: MemoryInput): Promise<UnsavedMemory> {
    const memory = await this.store.get(memoryId);
    requireVersion('The memory', versionOfMemory(memory), version);
    return memory;
  }

  private async replace(memory: UnsavedMemory, verb: string): Promise<UnsavedMemory> {
    await this.store.save([memory]);
    const summary = `${verb} memory ${shortId(memory.id)}.`;
    await this.journal.record(MEMORY, { type: 'memory.saved', summary, data: { memoryIds: [memory.id] } });
    return memory;
  }
}
