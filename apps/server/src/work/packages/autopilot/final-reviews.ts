import { CountersignError, withFailures, type Blocker, type FinalReviewFacts } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { ProjectsService } from '../../../base/projects/projects.service';
import { StoresService } from '../../../base/projects/stores.service';
import type { QuestionEntity } from '../../../base/questions/question.entity';
import type { NewQuestion } from '../../../base/questions/questions.service';
import { SessionsService } from '../../../base/sessions/sessions.service';
import { MergesService } from '../../../change/checkpoints/merges.service';
import { VerdictsService } from '../../../change/evidence/verdicts.service';
import { GateService, type Standing } from '../../../change/gate/gate.service';
import { StartService } from '../../../change/lifecycle/start.service';
import { ApprovalsService } from '../../../change/review/approvals.service';
import { aboutLanding } from '../../../change/review/landing-questions';
import { ChecksService } from '../../../change/validations/checks.service';
import type { Locked } from '../../../platform/journal/lock';
import type { Reading } from '../../advancer';
import { ChangeRequestsService } from '../../follow-ups/change-requests.service';
import { FOLLOW_UP_DRIVER } from '../../follow-ups/follow-ups.service';
import { HandOversService } from '../../follow-ups/hand-overs.service';
import { ChunkFactsService } from '../chunk-facts.service';
import { AUTOPILOT } from '../controls.service';
import { OutcomesService } from '../outcomes.service';
import type { ChunkEntity, WorkPackageEntity } from '../work-package.entity';
import { WorkPackagesService } from '../work-packages.service';
import { branchOf } from './package-sessions';

/** The final review is an ordinary session on the real target, which begins with the package's branch. */
@Injectable()
export class FinalReviews {
  constructor(
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly sessions: SessionsService,
    private readonly merges: MergesService,
    private readonly checks: ChecksService,
    private readonly approvals: ApprovalsService,
    private readonly changeRequests: ChangeRequestsService,
    private readonly handOvers: HandOversService,
    private readonly gate: GateService,
    private readonly verdicts: VerdictsService,
    private readonly starts: StartService,
    private readonly packages: WorkPackagesService,
    private readonly facts: ChunkFactsService,
    private readonly outcomes: OutcomesService,
  ) {}

  async open(reading: Reading<WorkPackageEntity>, chunks: readonly ChunkEntity[]): Promise<void> {
    const { id: workPackageId, projectId, settings } = reading.seen;
    const { branch, targetBranch, baseCommit } = branchOf(reading.seen);
    const head = await this.stores.branchHead(await this.projects.get(projectId), branch);
    const { outcomeOf } = await this.outcomes.of(workPackageId);
    const done = chunks
      .filter((chunk) => outcomeOf(chunk).kind === 'DELIVERED')
      .map(({ definition }) => definition);
    const description = [`Merges ${branch}:`, ...done.map(({ key, goal }) => `- ${key}: ${goal}`)].join('\n');
    await this.starts.start(
      { projectId, prompt: settings.title, description },
      {
        targetBranch,
        merging: { head, baseCommit },
        alongside: (session) =>
          reading.commit(async (workPackage) => {
            const extraChecks = [...new Set(done.flatMap(({ checks }) => checks))];
            await this.sessions.update(session, { workPackageId, extraChecks });
            await this.sessions.setDriver(session.id, AUTOPILOT);
            await this.packages.change(
              workPackage,
              { reviewSessionId: session.id },
              {
                type: 'package.review_opened',
                summary: 'Opened the final review.',
                data: { sessionId: session.id, head },
              },
            );
          }),
      },
    );
  }

  /** With the target merged in, so that the person sees what would land. */
  async check(workPackage: WorkPackageEntity): Promise<void> {
    const { id, conflicts } = await this.merges.mergeTarget(idOf(workPackage));
    if (conflicts.length === 0) await this.checks.run({ sessionId: id, force: false });
  }

  async factsOf(workPackage: WorkPackageEntity): Promise<FinalReviewFacts | null> {
    const { reviewSessionId } = workPackage;
    if (reviewSessionId === null) return null;
    const session = await this.sessions.get(reviewSessionId);
    const standing = await this.gate.evaluate(session);
    const { review } = standing.evidence;
    return {
      status: session.status,
      nextStep: standing.gate.nextStep,
      content: aboutLanding(session, standing).subject,
      request: review?.decision === 'CHANGES_REQUESTED' ? await this.changeRequests.text(session) : null,
      failure: failureOf(standing)?.message ?? null,
      isFollowingUp: session.driver === FOLLOW_UP_DRIVER,
      isOutdated: session.status === 'OPEN' && (await this.outcomes.hasOutdated(workPackage, session)),
    };
  }

  /** What its failed checks printed. */
  async failures(workPackage: WorkPackageEntity): Promise<string | null> {
    const standing = await this.gate.evaluate(await this.sessions.get(idOf(workPackage)));
    return withFailures(null, await this.facts.results(standing));
  }

  /** A follow-up keeps the session until it ends: only then is its work checked. */
  setDriver(sessionId: string, driver: string | null): Promise<void> {
    return this.sessions.withLock(sessionId, async (session) => {
      if (session.driver !== FOLLOW_UP_DRIVER) await this.sessions.setDriver(sessionId, driver);
    });
  }

  /** Gives what keeps it from landing to the Developer. */
  handOver(workPackage: Locked<WorkPackageEntity>): Promise<void> {
    return this.sessions.withLock(idOf(workPackage), async (session) => {
      const { code } = failureOf(await this.gate.evaluate(session)) ?? stale();
      await this.handOvers.handOver({ sessionId: session.id, blocker: code });
    });
  }

  /** What a close_commit question shows. */
  async describe(
    workPackage: WorkPackageEntity,
  ): Promise<Pick<NewQuestion, 'sessionId' | 'details' | 'needsComment'>> {
    const session = await this.sessions.get(idOf(workPackage));
    const standing = await this.gate.evaluate(session);
    const { text: verdict } = await this.verdicts.of(session, standing);
    const { sessionId, details, needsComment } = aboutLanding(session, standing, verdict);
    return { sessionId, details, needsComment };
  }

  /** For an approved close_commit question. */
  land(workPackage: Locked<WorkPackageEntity>, answered: QuestionEntity): Promise<void> {
    return this.sessions.withLock(idOf(workPackage), (session) =>
      this.approvals.approveAndLand(session, answered),
    );
  }
}

function idOf({ reviewSessionId }: WorkPackageEntity): string {
  return reviewSessionId ?? stale();
}

function stale(): never {
  const message =
    'The final review has changed since you were asked. See what waits now with `countersign question list`.';
  throw new CountersignError('STALE', message);
}

function failureOf({ gate }: Standing): Blocker | undefined {
  return gate.blockers.find(({ agentCanFix, waivable }) => agentCanFix && !waivable);
}
