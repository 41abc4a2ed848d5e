import { type IssueFacts, issueProgress, marked, markOf } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import type { ForgeLink } from '../../base/forges/forges.service';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { GateService } from '../../change/gate/gate.service';
import type { IssueEntity } from './issue.entity';
import { IssuesService } from './issues.service';
import { PullRequestsService } from './pull-requests.service';

export const PROGRESS_MARK = 'progress';

/** Keeps one comment current on each issue that is being worked on, and closes the issue when its work is merged. */
@Injectable()
export class IssueComments {
  constructor(
    private readonly gate: GateService,
    private readonly issues: IssuesService,
    private readonly pullRequests: PullRequestsService,
  ) {}

  async sync(project: ProjectEntity, link: ForgeLink, issue: IssueEntity): Promise<void> {
    const { text, isOver, closes } = issueProgress(await this.factsOf(project, issue));
    if (text === issue.progress && !isOver) return;
    const user = await link.server.user();
    const body = marked(PROGRESS_MARK, text);
    const ours = (await link.issues.comments(issue.number)).find(
      (one) => one.author.login === user && markOf(one) === PROGRESS_MARK,
    );
    await (ours
      ? link.issues.editComment(issue.number, ours.id, body)
      : link.issues.comment(issue.number, body));
    // A forge does so itself only for its default branch.
    if (closes && (await link.issues.get(issue.number)).isOpen) await link.issues.close(issue.number);
    await this.issues.update(issue, { progress: text, isSettled: isOver });
  }

  private async factsOf(project: ProjectEntity, issue: IssueEntity): Promise<IssueFacts> {
    const { run, requirement, session } = await this.issues.workOf(issue);
    const row = session && (await this.pullRequests.latest(session.id));
    const isResting = session?.status === 'OPEN' && session.driver === null;
    return {
      hasProblem: issue.problem !== null,
      run: run?.status ?? null,
      requirement: requirement && (requirement.state.status === 'CANCELLED' ? 'CANCELLED' : 'UNDER_WAY'),
      session: session && {
        status: session.status,
        nextStep: isResting ? (await this.gate.evaluate(session)).gate.nextStep : null,
        isDriven: session.driver !== null,
        landedCommit: session.landedCommit,
      },
      pullRequest: row?.url ? { url: row.url, isUnchecked: row.unchecked !== null } : null,
      isOnForge: row?.state === 'MERGED' || project.url !== null,
    };
  }
}
