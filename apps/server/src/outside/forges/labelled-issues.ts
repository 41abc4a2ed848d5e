import {
  CountersignError,
  type ForgeIssue,
  type ForgePerson,
  markOf,
  type ProjectConfig,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { type ForgeLink, ForgesService } from '../../base/forges/forges.service';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { actAs } from '../../platform/auth/actor';
import { Redaction } from '../../platform/redaction';
import { Outbox } from '../notifications/outbox';
import { PROGRESS_MARK } from './issue-comments';
import { IssuesService } from './issues.service';

type Intake = NonNullable<ProjectConfig['intake']>;

/** Starts work on each issue that someone with write access has labelled, once. */
@Injectable()
export class LabelledIssues {
  /** Of those that started nothing, when they last changed. Asking about each at every poll would use up a rate limit. */
  private readonly passedOver = new Map<string, string>();

  constructor(
    private readonly redaction: Redaction,
    private readonly forges: ForgesService,
    private readonly issues: IssuesService,
    private readonly outbox: Outbox,
  ) {}

  async take(project: ProjectEntity, link: ForgeLink, intake: Intake): Promise<void> {
    for (const issue of await link.issues.labelled(intake.label)) {
      const known = await this.issues.find(issue.url);
      if (known?.problem === null || this.passedOver.get(issue.url) === issue.updatedAt) continue;
      const by = await this.sponsorOf(link, issue, intake.label);
      if (by && (known || !(await this.isTaken(link, issue)))) {
        const actor = { kind: 'system', name: `${by.login} on ${link.name}` } as const;
        await actAs(actor, () => this.start(project, issue, intake, known?.problem ?? null));
      } else if (Date.now() - Date.parse(issue.updatedAt) > link.server.settings.poll * 6) {
        // Only after a while: a forge counts in seconds, and may be late to list an event.
        this.passedOver.set(issue.url, issue.updatedAt);
      }
    }
  }

  /** The label vouches for the text as it was then, and its author may have changed it since. */
  private async sponsorOf(link: ForgeLink, issue: ForgeIssue, label: string): Promise<ForgePerson | null> {
    const labelling = await link.issues.labelling(issue.number, label);
    if (!labelling || !(await this.forges.isWriter(link, labelling.by))) return null;
    if (await this.forges.isWriter(link, issue.author)) return labelling.by;
    const editedAt = await link.issues.editedAt(issue);
    return editedAt === null || Date.parse(editedAt) <= Date.parse(labelling.at) ? labelling.by : null;
  }

  /** A teammate's Countersign may watch the same label. */
  private async isTaken(link: ForgeLink, { number }: ForgeIssue): Promise<boolean> {
    for (const comment of await link.issues.comments(number))
      if (markOf(comment) === PROGRESS_MARK && (await this.forges.isWriter(link, comment.author)))
        return true;
    return false;
  }

  private async start(
    { id: projectId }: ProjectEntity,
    issue: ForgeIssue,
    { starts }: Intake,
    before: string | null,
  ): Promise<void> {
    try {
      if (starts === 'requirement') await this.issues.addRequirement(issue, { projectId, source: '' });
      else
        await this.issues.startRun(issue, {
          projectId,
          goal: '',
          mode: 'AGENT',
          approval: 'PLAN',
          dryRun: false,
        });
    } catch (error) {
      if (!(error instanceof CountersignError)) throw error;
      const problem = this.redaction.text(error.message);
      // The run may exist, and only its workspace have failed.
      if (problem === before || (await this.issues.find(issue.url))?.problem === null) return;
      await this.issues.record(projectId, issue, { runId: null, requirementId: null, problem });
      await this.outbox.post({
        kind: 'INSIGHT',
        title: `Work on issue #${issue.number} cannot start`,
        body: problem,
        path: '/',
      });
    }
  }
}
