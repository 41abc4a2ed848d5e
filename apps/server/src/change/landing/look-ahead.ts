import { isUnderWay } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { ProjectsService } from '../../base/projects/projects.service';
import { StoresService } from '../../base/projects/stores.service';
import type { SessionChange } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { Log } from '../../platform/log';
import { Memo } from '../../platform/memo';
import { ServerConfig } from '../../platform/server-config';
import { AssessmentsService } from '../gate/assessments.service';
import { ChecksService } from '../validations/checks.service';
import type { ValidationEntity } from '../validations/validation.entity';
import { deciding, ValidationsService } from '../validations/validations.service';
import type { LandingEntity } from './landing.entity';
import { LandingsService, type BranchKey } from './landings.service';

/** Where the branch is expected to stand. Past the real head, the commit is only a stand-in for its tree. */
interface Tip {
  commit: string;
  tree: string;
}

/**
 * Checks the trees that waiting landings will have, side by side. It decides nothing and keeps no state: at its turn a
 * landing merges the real target, and a result counts only if that gives the very tree that it names.
 */
@Injectable()
export class LookAhead {
  private readonly tips = new Memo<Tip | null>(500);

  constructor(
    private readonly config: ServerConfig,
    private readonly log: Log,
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly sessions: SessionsService,
    private readonly assessments: AssessmentsService,
    private readonly validations: ValidationsService,
    private readonly checks: ChecksService,
    private readonly landings: LandingsService,
  ) {}

  async run(key: BranchKey): Promise<void> {
    const { validations, validationsPerProject } = this.config.settings.concurrency;
    // One round more than can run, so that no worker idles while the landings before it are made.
    const queue = (await this.landings.active(key)).slice(0, 2 * (validationsPerProject ?? validations));
    if (queue.length < 2) return;
    let tip: Tip | undefined;
    for (const landing of queue) {
      const session = await this.sessions.get(landing.sessionId);
      tip ??= { commit: session.baseCommit, tree: session.baseTree };
      try {
        tip = await this.after(landing, session, tip);
      } catch (error) {
        // At its turn it meets the same fault, and says so.
        this.log.error('Could not check a landing ahead of its turn', error, { sessionId: session.id });
      }
    }
  }

  /** Has the landing checked on `tip`, and says where the next will start: behind it, unless it is going to stop. */
  private async after(landing: LandingEntity, session: SessionChange, tip: Tip): Promise<Tip> {
    const next = await this.tips.get(`${session.id} ${session.commit} ${tip.tree}`, async () =>
      this.merged(await this.projects.get(session.projectId), session, tip),
    );
    const results = await this.validations.counting(session, ['CHECK']);
    await this.callOff(landing, results, [session.tree, next?.tree]);
    if (!next) return tip;

    const expected = { ...session, ...next, baseCommit: tip.commit, baseTree: tip.tree };
    const assessment = await this.assessments.assess(expected);
    // Hooks are given the real parent, which does not exist yet.
    const checks = assessment.checks
      .filter(({ kind }) => kind === 'CHECK')
      .map((check) => ({
        check,
        status: deciding(results, next.tree, check.fingerprint, check.name)?.status,
      }));
    const missing = checks
      .filter(({ status }) => !status || status === 'CANCELLED')
      .map(({ check }) => check);
    // The one at the head is the lander's to check.
    if (missing.length > 0 && next.tree !== session.tree)
      await this.checks.queueAhead(expected, assessment, missing);
    const fails = checks.some(
      ({ status }) => status && status !== 'PASSED' && status !== 'CANCELLED' && !isUnderWay(status),
    );
    return fails ? tip : next;
  }

  /** Null when it conflicts. */
  private async merged(project: ProjectEntity, session: SessionChange, tip: Tip): Promise<Tip | null> {
    const store = await this.stores.of(project);
    const { tree, conflicts } =
      tip.tree === session.baseTree
        ? { tree: session.tree, conflicts: [] }
        : await store.merge({ base: session.baseCommit, ours: session.commit, theirs: tip.commit });
    if (conflicts.length > 0) return null;
    const commit = await store.commitTree({ tree, parents: [tip.commit], message: session.commitMessage });
    await this.stores.keep(project, `refs/ahead/${session.id}/${commit}`, commit, [
      session.commit,
      tip.commit,
    ]);
    return { commit, tree };
  }

  /** Frees the workers from trees that were expected once, and will now not come about. */
  private async callOff(
    { createdAt }: LandingEntity,
    results: readonly ValidationEntity[],
    wanted: readonly (string | undefined)[],
  ): Promise<void> {
    for (const one of results)
      if (isUnderWay(one.status) && one.createdAt >= createdAt && !wanted.includes(one.tree))
        await this.validations.cancel(one.id);
  }
}
