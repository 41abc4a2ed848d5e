import {
  asksToCommit,
  CountersignError,
  isAtWork,
  isCoveredBy,
  listOf,
  parseChunks,
  requireSoundPackage,
  shortId,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { TurnsService } from '../../agents/conversations/turns.service';
import { ProjectsService } from '../../base/projects/projects.service';
import { OWN_BRANCHES } from '../../base/projects/rules.service';
import { StoresService } from '../../base/projects/stores.service';
import { QuestionsService } from '../../base/questions/questions.service';
import { RolesService } from '../../base/roles/roles.service';
import { SessionsService } from '../../base/sessions/sessions.service';
import { AgentsService } from '../../base/settings/agents.service';
import { requireText } from '../../platform/input';
import type { Locked } from '../../platform/journal/lock';
import { Redaction } from '../../platform/redaction';
import { runAside, YAML_WEIGHT } from '../../platform/threads';
import { requireVersion } from '../../platform/versions';
import { ChunksService } from './chunks.service';
import { DefinitionsService } from './definitions.service';
import type { ChunkEntity, WorkPackageEntity } from './work-package.entity';
import type { MessageWorkPackageInput, SplitChunkInput, WorkPackageInput } from './work-package.input';
import type { MessageOutcomeModel } from './work-package.model';
import { isLive, refuse, WorkPackagesService } from './work-packages.service';

export const AUTOPILOT = 'autopilot';

/** What the operator can tell a package to do. */
@Injectable()
export class PackageControlsService {
  constructor(
    private readonly redaction: Redaction,
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly sessions: SessionsService,
    private readonly questions: QuestionsService,
    private readonly agents: AgentsService,
    private readonly turns: TurnsService,
    private readonly roles: RolesService,
    private readonly packages: WorkPackagesService,
    private readonly chunks: ChunksService,
    private readonly definitions: DefinitionsService,
  ) {}

  /** Approving twice is harmless. */
  approve(input: WorkPackageInput): Promise<WorkPackageEntity> {
    return this.withPackage(input, async (workPackage) => {
      if (isLive(workPackage)) return workPackage;
      if (workPackage.status !== 'DRAFT') refuse(workPackage, 'Import it again to run it anew.');
      await this.requireReady(workPackage);
      const project = await this.projects.get(workPackage.projectId);
      const { targetBranch } = project;
      const baseCommit = await this.stores.branchHead(project, targetBranch);
      const branch = `${OWN_BRANCHES}package-${shortId(workPackage.id)}`;
      const event = { type: 'package.approved', summary: `Approved it, to run on ${branch}.` } as const;
      await this.packages.goOn(workPackage, { status: 'ACTIVE', branch, targetBranch, baseCommit }, event);
      // Last, so that a refused approval leaves no branch. One that a crash left has no work on it.
      const repository = await this.stores.repository(project);
      const expected = await repository.head(branch).catch(() => null);
      await repository.putBranch({
        store: await this.stores.of(project),
        branch,
        commit: baseCommit,
        expected,
      });
      return workPackage;
    });
  }

  pause(input: WorkPackageInput): Promise<WorkPackageEntity> {
    return this.withPackage(input, (workPackage) => {
      if (!isLive(workPackage) || workPackage.status === 'IN_REVIEW')
        refuse(workPackage, 'Nothing runs that could be paused.');
      const changes = { paused: true, status: 'WAITING', stopReason: 'It is paused.' } as const;
      return this.packages.goOn(workPackage, changes, { type: 'package.paused', summary: 'Paused it.' });
    });
  }

  /** It answers no question: a stop or a blocked chunk still waits. */
  resume(input: WorkPackageInput): Promise<WorkPackageEntity> {
    return this.withPackage(input, (workPackage) => {
      if (!isLive(workPackage))
        refuse(workPackage, 'Only an approved package that has not ended can be resumed.');
      // Ending a pause must not also start the chunks that were declined before it.
      const changes = workPackage.paused
        ? { paused: false }
        : { paused: false, finishing: false, closeRequested: false, setAside: [] };
      return this.packages.goOn(workPackage, changes, { type: 'package.resumed', summary: 'Resumed it.' });
    });
  }

  cancel(input: WorkPackageInput): Promise<WorkPackageEntity> {
    return this.withPackage(input, async (workPackage) => {
      const { id, status, reviewSessionId } = workPackage;
      if (status === 'CANCELLED') return workPackage;
      const summary = 'The package was cancelled.';
      if (reviewSessionId !== null) {
        await this.sessions.withLock(reviewSessionId, async (review) => {
          if (review.status === 'LANDING' || review.status === 'LANDED')
            refuse(workPackage, 'Its landing has begun.');
          if (review.status === 'OPEN') await this.sessions.setDriver(review.id, AUTOPILOT);
        });
      }
      await this.packages.change(
        workPackage,
        { status: 'CANCELLED', stopReason: null },
        { type: 'package.cancelled', summary },
      );
      await this.chunks.cancelRemaining(workPackage, summary);
      for (const question of await this.questions.openUnder(workPackage.lock))
        await this.questions.withdraw(question, summary);
      await this.packages.wake(id);
      return workPackage;
    });
  }

  async split({ chunkKey, text, ...input }: SplitChunkInput): Promise<WorkPackageEntity> {
    const parts = await runAside(text.length * YAML_WEIGHT, parseChunks, text);
    return this.withPackage(input, async (workPackage) => {
      await this.definitions.split(workPackage, await this.chunks.get(workPackage.id, chunkKey), parts);
      return workPackage;
    });
  }

  message({ chunkKey, text, ...input }: MessageWorkPackageInput): Promise<MessageOutcomeModel> {
    const said = this.redaction.text(requireText(text, 'message', 'Write what you want.')).trim();
    return this.withPackage(input, async (workPackage) => {
      if (!isLive(workPackage))
        refuse(workPackage, 'Only an approved package that has not ended takes messages.');
      if (asksToCommit(said)) return this.requestClose(workPackage);
      const named = chunkKey ? await this.chunks.get(workPackage.id, chunkKey) : null;
      const running = (named ? [named] : await this.chunks.list(workPackage.id)).filter(isAtWork);
      const covering = running.find(({ definition }) => isCoveredBy(said, definition));
      if (covering) return this.passOn(workPackage, covering, said);
      // What is asked in mid-chunk usually builds on that chunk.
      const after = (named ? [named] : running).map(({ definition }) => definition.key);
      const key = await this.definitions.addRequest(workPackage, said, after);
      return { kind: 'BACKLOG', chunkKey: key, message: `It is more work, so it became the chunk ${key}.` };
    });
  }

  private withPackage<T>(
    { workPackageId, version }: WorkPackageInput,
    work: (workPackage: Locked<WorkPackageEntity>) => Promise<T>,
  ): Promise<T> {
    return this.packages.withLock(workPackageId, (workPackage) => {
      requireVersion('The work package', workPackage.version, version);
      return work(workPackage);
    });
  }

  private async requireReady(workPackage: WorkPackageEntity): Promise<void> {
    const { projectId, settings } = workPackage;
    if (settings.openQuestions.length > 0) {
      const questions = listOf(settings.openQuestions.map((question) => `“${question}”`));
      throw new CountersignError(
        'BAD_INPUT',
        `The package has open questions: ${questions}. Settle them in its chunks, then remove them.`,
      );
    }
    requireSoundPackage(await this.definitions.of(workPackage), await this.definitions.checkNames(projectId));
    for (const role of ['developer', 'qa'] as const) {
      await this.agents.require(role);
      await this.roles.instructions(projectId, role);
    }
  }

  private async requestClose(workPackage: Locked<WorkPackageEntity>): Promise<MessageOutcomeModel> {
    const chunks = await this.chunks.list(workPackage.id);
    if (!chunks.some((chunk) => chunk.status === 'DONE' || isAtWork(chunk)))
      refuse(workPackage, 'No chunk is done or at work, so there is nothing to commit yet.');
    await this.packages.goOn(
      workPackage,
      { finishing: true, closeRequested: true, paused: false, declined: null },
      { type: 'package.close_requested', summary: 'Asked to commit the reviewed work.' },
    );
    const message =
      'No more chunks start. Once the branch is checked, one question asks you to approve its landing.';
    return { kind: 'CLOSE_COMMIT', chunkKey: null, message };
  }

  private async passOn(
    workPackage: Locked<WorkPackageEntity>,
    chunk: ChunkEntity,
    text: string,
  ): Promise<MessageOutcomeModel> {
    const { turn, guidance, definition } = chunk;
    await this.chunks.change(
      workPackage,
      chunk,
      { guidance: [...guidance, text] },
      { role: 'OPERATOR', kind: 'DECISION', text },
    );
    if (turn && (await this.turns.get(turn.id)).endedAt === null) await this.turns.steer(turn.id, text);
    return {
      kind: 'COVERED',
      chunkKey: definition.key,
      message: `The chunk ${definition.key} covers it, and its roles are told.`,
    };
  }
}
