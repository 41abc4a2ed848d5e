import { isDeepStrictEqual } from 'node:util';
import {
  allowanceOf,
  chunkFromRequest,
  CountersignError,
  isAtWork,
  isClosed,
  keysLeftBehind,
  parseChunk,
  parsePackage,
  requireSoundPackage,
  statusInWords,
  withParts,
  type ChunkDefinition,
  type PackageDefinition,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { ProjectsService } from '../../base/projects/projects.service';
import { requireReadable, RulesService } from '../../base/projects/rules.service';
import { SessionsService } from '../../base/sessions/sessions.service';
import { Database } from '../../platform/database/database';
import { insertRecord } from '../../platform/database/record.entity';
import { requireText } from '../../platform/input';
import type { Locked } from '../../platform/journal/lock';
import { Redaction } from '../../platform/redaction';
import { runAside, YAML_WEIGHT } from '../../platform/threads';
import { requireVersion } from '../../platform/versions';
import { ChunksService, type Provenance } from './chunks.service';
import { DebtService } from './debt/debt.service';
import { ChunkEntity, WorkPackageEntity } from './work-package.entity';
import type {
  AddChunkInput,
  EditWorkPackageInput,
  ImportWorkPackageInput,
  ScheduleDebtInput,
} from './work-package.input';
import { isLive, refuse, WorkPackagesService } from './work-packages.service';

const PLANNED: Provenance = { origin: 'PLANNED' };

/** What a package says: its settings and its chunks. Every edit passes the same checks as an import. */
@Injectable()
export class DefinitionsService {
  constructor(
    private readonly database: Database,
    private readonly redaction: Redaction,
    private readonly projects: ProjectsService,
    private readonly rules: RulesService,
    private readonly sessions: SessionsService,
    private readonly debt: DebtService,
    private readonly packages: WorkPackagesService,
    private readonly chunks: ChunksService,
  ) {}

  async of({ id, settings }: WorkPackageEntity): Promise<PackageDefinition> {
    return { ...settings, chunks: (await this.chunks.list(id)).map(({ definition }) => definition) };
  }

  /** The names that a chunk's `checks` may use. */
  async checkNames(projectId: string): Promise<string[]> {
    const { config } = requireReadable(await this.rules.inForce(await this.projects.get(projectId)));
    return config.checks.map(({ name }) => name);
  }

  async import({ projectId, text }: ImportWorkPackageInput): Promise<WorkPackageEntity> {
    return this.create(projectId, await runAside(text.length * YAML_WEIGHT, parsePackage, text));
  }

  /** Makes a DRAFT. It joins the caller's transaction. */
  async create(
    projectId: string,
    definition: PackageDefinition,
    requirementId: string | null = null,
  ): Promise<WorkPackageEntity> {
    const project = await this.projects.get(projectId);
    requireSoundPackage(definition, await this.checkNames(project.id));
    const { chunks, ...settings } = this.redaction.json(definition);
    return this.database.transaction(async () => {
      const workPackage = await insertRecord(this.database.repository(WorkPackageEntity), {
        projectId: project.id,
        requirementId,
        settings,
        version: 1,
        status: 'DRAFT',
        passedStops: [],
        setAside: [],
        paused: false,
        finishing: false,
        closeRequested: false,
        budget: allowanceOf(settings),
        activeMs: 0,
      });
      await this.chunks.save(workPackage, chunks, PLANNED);
      const summary = `Drafted “${settings.title}”.`;
      await this.packages.record(workPackage, {
        type: 'package.drafted',
        summary,
        data: { definition, requirementId },
      });
      return workPackage;
    });
  }

  async edit({ workPackageId, text, version }: EditWorkPackageInput): Promise<WorkPackageEntity> {
    const definition = await runAside(text.length * YAML_WEIGHT, parsePackage, text);
    return this.packages.withLock(workPackageId, (workPackage) => {
      requireVersion('The work package', workPackage.version, version);
      return this.revise(workPackage, definition, 'Edited the package.');
    });
  }

  addChunk({ workPackageId, text, emergencyReason }: AddChunkInput): Promise<WorkPackageEntity> {
    const chunk = parseChunk(text);
    const reason =
      typeof emergencyReason === 'string' &&
      this.redaction.text(
        requireText(emergencyReason, 'reason', 'An emergency chunk needs one, for the record.'),
      );
    return this.packages.withLock(workPackageId, async (workPackage) => {
      await this.append(
        workPackage,
        () => chunk,
        reason ? { origin: 'EMERGENCY', emergencyReason: reason } : PLANNED,
      );
      return workPackage;
    });
  }

  /** Gives the new chunk's key. */
  addRequest(
    workPackage: Locked<WorkPackageEntity>,
    request: string,
    dependsOn: string[] = [],
  ): Promise<string> {
    const make = (definition: PackageDefinition): ChunkDefinition => ({
      ...chunkFromRequest(request, 'request', definition),
      dependsOn,
    });
    return this.append(workPackage, make, { origin: 'REQUEST' });
  }

  scheduleDebt({ workPackageId, debtId }: ScheduleDebtInput): Promise<WorkPackageEntity> {
    return this.packages.withLock(workPackageId, async (workPackage) => {
      const { id, text, projectId } = await this.debt.get(debtId);
      if (projectId !== workPackage.projectId)
        throw new CountersignError(
          'BAD_INPUT',
          "That debt is another project's. Choose a package of that project.",
        );
      const make = (definition: PackageDefinition): ChunkDefinition =>
        chunkFromRequest(`Mend this: ${text}`, 'debt', definition);
      const key = await this.append(workPackage, make, { origin: 'DEBT', debtId: id });
      await this.debt.schedule(id, (await this.chunks.get(workPackage.id, key)).id);
      return workPackage;
    });
  }

  async split(
    workPackage: Locked<WorkPackageEntity>,
    whole: ChunkEntity,
    parts: readonly ChunkDefinition[],
  ): Promise<void> {
    const { definition, origin, emergencyReason, debtId, guidance, status } = whole;
    if (isAtWork(whole) || isClosed(whole)) {
      const message = `The chunk ${definition.key} is ${statusInWords(status)}. Only one that is blocked or in the backlog can be split.`;
      throw new CountersignError('CONFLICT', message);
    }
    const text = `Split it into ${parts.map(({ key }) => key).join(', ')}.`;
    const revised = withParts(await this.of(workPackage), definition, parts);
    const provenance = { origin, emergencyReason, debtId, guidance, splitFrom: definition.key };
    await this.revise(workPackage, revised, `${definition.key}: ${text}`, provenance);

    const why = { role: 'OPERATOR', kind: 'DECISION', text } as const;
    await this.chunks.change(workPackage, whole, { status: 'CANCELLED' }, why);
  }

  /** Replaces the definition. Chunks that have begun must stay as they are. */
  async revise(
    workPackage: Locked<WorkPackageEntity>,
    definition: PackageDefinition,
    summary: string,
    provenance = PLANNED,
  ): Promise<WorkPackageEntity> {
    await this.requireEditable(workPackage);
    const before = await this.of(workPackage);
    // A check that the project has dropped since must not stand in the way of every later edit.
    const checks = [
      ...(await this.checkNames(workPackage.projectId)),
      ...before.chunks.flatMap((chunk) => chunk.checks),
    ];
    requireSoundPackage(definition, [...new Set(checks)]);
    const { chunks, ...settings } = this.redaction.json(definition);
    // More work takes back an early finish, but not the refusal of what that left behind.
    const behind = workPackage.finishing ? keysLeftBehind(await this.chunks.list(workPackage.id)) : [];
    const setAside = [...new Set([...workPackage.setAside, ...behind])].filter((key) =>
      chunks.some((chunk) => chunk.key === key),
    );
    const hasNewWork = (await this.chunks.save(workPackage, chunks, provenance)) && isLive(workPackage);
    return this.packages.goOn(
      workPackage,
      {
        settings,
        version: workPackage.version + 1,
        ...(!isDeepStrictEqual(settings.budget, before.budget) && { budget: allowanceOf(settings) }),
        ...(hasNewWork && { finishing: false, closeRequested: false, declined: null, setAside }),
        ...(hasNewWork && workPackage.status === 'IN_REVIEW' && { status: 'ACTIVE', stopReason: null }),
      },
      { type: 'package.edited', summary, data: { definition, ...provenance } },
    );
  }

  private async append(
    workPackage: Locked<WorkPackageEntity>,
    make: (definition: PackageDefinition) => ChunkDefinition,
    provenance: Provenance,
  ): Promise<string> {
    const definition = await this.of(workPackage);
    const chunk = make(definition);
    const emergency = provenance.emergencyReason ? ` It is an emergency: ${provenance.emergencyReason}` : '';
    const summary = `Added the chunk ${chunk.key} to the backlog.${emergency}`;
    await this.revise(
      workPackage,
      { ...definition, chunks: [...definition.chunks, chunk] },
      summary,
      provenance,
    );
    return chunk.key;
  }

  private async requireEditable(workPackage: WorkPackageEntity): Promise<void> {
    const { archivedAt, reviewSessionId } = workPackage;
    if (archivedAt) refuse(workPackage, 'Make a new package for more work.');
    const review = reviewSessionId === null ? null : await this.sessions.get(reviewSessionId);
    if (review?.status === 'LANDING' || review?.status === 'LANDED')
      refuse(workPackage, 'Its landing has begun, so make a new package for more work.');
  }
}
