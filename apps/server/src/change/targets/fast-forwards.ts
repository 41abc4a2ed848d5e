import { CountersignError } from '@countersign/core';
import type { UpstreamLag } from '@countersign/workspace';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { projectAggregate, ProjectsService } from '../../base/projects/projects.service';
import { StoresService } from '../../base/projects/stores.service';
import { Database } from '../../platform/database/database';
import { insertRecord } from '../../platform/database/record.entity';
import { Jobs } from '../../platform/jobs/jobs';
import { Journal } from '../../platform/journal/journal';
import { Log } from '../../platform/log';
import { Leases } from '../../platform/team/leases';
import { LandingsService } from '../landing/landings.service';
import { FastForwardEntity } from './fast-forward.entity';

/** Moves a branch to commits that the user has fetched, with all the care of a landing for their checkout. */
@Injectable()
export class FastForwards implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly journal: Journal,
    private readonly leases: Leases,
    private readonly log: Log,
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly landings: LandingsService,
  ) {}

  onModuleInit(): void {
    this.jobs.onStart(async () => {
      for (const { projectId, branch } of await this.database.repository(FastForwardEntity).find()) {
        await this.inTurn(await this.projects.get(projectId), branch, () => Promise.resolve()).catch(
          (error: unknown) => this.log.error('An interrupted fast-forward could not be put back', error),
        );
      }
    });
  }

  /** First settles one that a crash cut short. No landing on the branch goes on meanwhile. */
  inTurn<T>(project: ProjectEntity, branch: string, work: () => Promise<T>): Promise<T> {
    return this.leases.run(`branch ${project.repositoryId} ${branch}`, async () => {
      const intents = this.database.repository(FastForwardEntity);
      for (const intent of await intents.findBy({ projectId: project.id, branch }))
        await this.recover(project, intent);
      return work();
    });
  }

  /** Call it in `inTurn`. */
  async perform(project: ProjectEntity, branch: string, lag: UpstreamLag): Promise<void> {
    const { head: from, upstreamHead: to } = lag;
    const landings = await this.landings.active({ repositoryId: project.repositoryId, branch });
    if (landings.some(({ status }) => status === 'MOVING'))
      throw new CountersignError('CONFLICT', `A landing is moving ${branch}. Try again when it has ended.`);
    const repository = await this.stores.repository(project);
    const intent = await insertRecord(this.database.repository(FastForwardEntity), {
      projectId: project.id,
      branch,
      fromCommit: from,
      toCommit: to,
    });
    const result = await repository.land({ branch, from, to }).catch(async (error: unknown) => {
      await this.recover(project, intent);
      throw error;
    });
    await this.finish(intent, result.outcome === 'landed');
    if (result.outcome === 'landed') return;
    // The obstacles are a landing's, and so are their words.
    const cause =
      result.outcome === 'moved'
        ? `${branch} has just moved. Try again.`
        : `${result.reason.replace(/^Landing/, 'That')} ${result.nextAction.replace(/land again/i, 'try again')}`;
    throw new CountersignError('CONFLICT', `${branch} was not brought up to ${lag.upstream}. ${cause}`);
  }

  private async recover(project: ProjectEntity, intent: FastForwardEntity): Promise<void> {
    const { branch, fromCommit: from, toCommit: to } = intent;
    const outcome = await (await this.stores.repository(project)).recoverLanding({ branch, from, to });
    await this.finish(intent, outcome === 'landed');
  }

  private finish(intent: FastForwardEntity, hasMoved: boolean): Promise<void> {
    const { id, projectId, branch, fromCommit: from, toCommit: to } = intent;
    return this.database.transaction(async () => {
      await this.database.repository(FastForwardEntity).delete({ id });
      if (!hasMoved) return;
      await this.journal.record(projectAggregate(projectId), {
        type: 'project.synced',
        summary: `Brought ${branch} up to its upstream, at ${to.slice(0, 8)}.`,
        data: { branch, from, to },
      });
    });
  }
}
