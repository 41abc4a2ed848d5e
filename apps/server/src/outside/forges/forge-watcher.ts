import { setTimeout as sleep } from 'node:timers/promises';
import { CountersignError, messageOf } from '@countersign/core';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { ForgeTargets } from '../../base/forges/forge-targets';
import { type ForgeLink, ForgesService } from '../../base/forges/forges.service';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { ProjectsService } from '../../base/projects/projects.service';
import { RulesService } from '../../base/projects/rules.service';
import { Jobs } from '../../platform/jobs/jobs';
import { Log } from '../../platform/log';
import { ServerConfig } from '../../platform/server-config';
import { Leases } from '../../platform/team/leases';
import { IssueComments } from './issue-comments';
import { IssuesService } from './issues.service';
import { LabelledIssues } from './labelled-issues';

/** While there is no forge, config.yml is looked at this often. */
const IDLE_MS = 10_000;
const QUIET_POLLS = 6;

/** Polls each project's forge for where its target is and for labelled issues, and keeps the issues' comments current. */
@Injectable()
export class ForgeWatcher implements OnModuleInit, OnModuleDestroy {
  /** By repository's URL, why this process's last look failed, or null. */
  readonly problems = new Map<string, string | null>();
  /** By project. `pollMs` is null for one that is on no forge. */
  private readonly looks = new Map<string, { at: number; pollMs: number | null }>();
  private readonly stopping = new AbortController();

  constructor(
    private readonly config: ServerConfig,
    private readonly log: Log,
    private readonly jobs: Jobs,
    private readonly leases: Leases,
    private readonly projects: ProjectsService,
    private readonly rules: RulesService,
    private readonly forges: ForgesService,
    private readonly forgeTargets: ForgeTargets,
    private readonly issues: IssuesService,
    private readonly labelled: LabelledIssues,
    private readonly comments: IssueComments,
  ) {}

  onModuleInit(): void {
    this.jobs.onStart(() => {
      if (this.config.role !== 'server') void this.watch();
      return Promise.resolve();
    });
  }

  onModuleDestroy(): void {
    this.stopping.abort();
  }

  private async watch(): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      await this.lookAtAll().catch((error: unknown) => {
        if (!this.stopping.signal.aborted) this.log.error('A look at the forges failed', error);
      });
      const polls = Object.values(this.config.settings.forges).map(({ poll }) => poll);
      await sleep(Math.min(IDLE_MS, ...polls), undefined, { signal, ref: false }).catch(() => undefined);
    }
  }

  private async lookAtAll(): Promise<void> {
    if ((await this.forges.servers()).size === 0) {
      this.problems.clear();
      return;
    }
    for (const project of await this.projects.list()) {
      if (this.stopping.signal.aborted || !(await this.isDue(project))) continue;
      // A project whose folder has gone says so elsewhere.
      const link = await this.forges.linkOf(project).catch(() => null);
      this.looks.set(project.id, { at: performance.now(), pollMs: link?.server.settings.poll ?? null });
      if (link)
        await this.leases.run(`issues ${link.url}`, () => this.look(project, link), this.stopping.signal);
    }
  }

  /** With no issue to watch, only the target's head is kept fresh, and a session that starts asks for that itself. */
  private async isDue(project: ProjectEntity): Promise<boolean> {
    const { at, pollMs } = this.looks.get(project.id) ?? { at: -Infinity, pollMs: null };
    const polls = (performance.now() - at) / (pollMs ?? IDLE_MS);
    if (polls < 1 || polls >= QUIET_POLLS || pollMs === null) return polls >= 1;
    if ((await this.issues.unsettled(project.id)).length > 0) return true;
    return (await this.rules.inForce(project)).config.intake !== null;
  }

  private async look(project: ProjectEntity, link: ForgeLink): Promise<void> {
    const problems: string[] = [];
    // One issue that was deleted must not hold up the others.
    const note = (error: unknown): void => {
      if (!(error instanceof CountersignError)) throw error;
      problems.push(messageOf(error));
    };
    await this.forgeTargets.refresh(project, project.targetBranch).catch(note);
    const { intake } = (await this.rules.inForce(project)).config;
    if (intake) await this.labelled.take(project, link, intake).catch(note);
    for (const issue of await this.issues.unsettled(project.id))
      await this.comments.sync(project, link, issue).catch(note);
    this.problems.set(link.url, problems[0] ?? null);
  }
}
