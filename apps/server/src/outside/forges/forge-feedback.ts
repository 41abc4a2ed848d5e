import {
  type FailedCheck,
  type ForgeCheck,
  forgeFeedbackPrompt,
  listOf,
  marked,
  markOf,
  type Obstacle,
  plural,
  replyText,
  type ReviewRemark,
  shortId,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { ForgesService } from '../../base/forges/forges.service';
import { StoresService } from '../../base/projects/stores.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { LandingsService } from '../../change/landing/landings.service';
import type { Locked } from '../../platform/journal/lock';
import { Redaction } from '../../platform/redaction';
import { FollowUpsService } from '../../work/follow-ups/follow-ups.service';
import { Outbox } from '../notifications/outbox';
import { type OpenVisit, PullRequestsService } from './pull-requests.service';

const MOST_LOGS = 5;
const MOST_REMARKS = 30;

interface News {
  failures: FailedCheck[];
  remarks: ReviewRemark[];
}

/** Failed checks and reviewers' remarks stop a landing once each, and become the agent's next prompt. */
@Injectable()
export class ForgeFeedback {
  constructor(
    private readonly redaction: Redaction,
    private readonly stores: StoresService,
    private readonly sessions: SessionsService,
    private readonly forges: ForgesService,
    private readonly landings: LandingsService,
    private readonly followUps: FollowUpsService,
    private readonly outbox: Outbox,
    private readonly pullRequests: PullRequestsService,
  ) {}

  /** Says whether there was any that is new. */
  async passOn(
    visit: OpenVisit,
    checks: readonly ForgeCheck[],
    remarks: readonly ReviewRemark[],
  ): Promise<boolean> {
    const news = await this.newsIn(visit, checks, remarks);
    if (news.failures.length + news.remarks.length === 0) return false;
    await this.sessions.withLock(visit.row.sessionId, async (session) => {
      const landing = await this.landings.proposed(session.id);
      if (landing) await this.landings.stop(landing, `Pull request #${visit.pull.number} sent it back.`);
      else if (session.status !== 'OPEN' || session.driver !== null) return;
      // A package that asked for the landing takes its final review back once a follow-up has ended.
      if (session.workPackageId !== null) await this.sessions.setDriver(session.id, null);
      await this.sessions.withLock(session.id, (open) => this.sendBack(visit, open, news));
    });
    return true;
  }

  /** Call it once the head is what came of them, checked and approved. */
  async reply({ row, base, pull, project }: OpenVisit, remarks: readonly ReviewRemark[]): Promise<void> {
    const owed = row.feedback.filter(({ owesReply }) => owesReply);
    if (owed.length === 0) return;
    const [store, user] = [await this.stores.of(project), await base.server.user()];
    const answered = remarks.filter(({ author }) => author.login === user).map(markOf);
    for (const { key, head } of owed) {
      const remark = remarks.find(({ id }) => remarkKey(id) === key);
      if (!remark || answered.includes(key)) continue;
      const path = remark.place?.path ?? null;
      const contentAt = async (commit: string): Promise<string | undefined> =>
        path === null ? store.treeOf(commit) : (await store.readFile(commit, path))?.blob;
      const hasChanged = (await contentAt(head)) !== (await contentAt(pull.head));
      await base.pulls.reply(
        pull.number,
        remark,
        marked(key, replyText({ head: pull.head, hasChanged, path })),
      );
    }
    await this.pullRequests.update(row, {
      feedback: row.feedback.map((one) => ({ ...one, owesReply: false })),
    });
  }

  private async newsIn(
    visit: OpenVisit,
    checks: readonly ForgeCheck[],
    all: readonly ReviewRemark[],
  ): Promise<News> {
    const { row, base, pull, source } = visit;
    const isNew = (key: string): boolean => !row.feedback.some((one) => one.key === key);
    const failures: FailedCheck[] = [];
    for (const check of checks) {
      if (check.state !== 'FAILED' || !isNew(this.checkKey(pull.head, check.name))) continue;
      const log = failures.length < MOST_LOGS ? await base.pulls.log(check, pull, source) : '';
      failures.push({ name: check.name, log: [check.summary, log || check.url].filter(Boolean).join('\n') });
    }
    const remarks: ReviewRemark[] = [];
    for (const remark of all) {
      if (!remark.isOpen || markOf(remark) !== null || !isNew(remarkKey(remark.id))) continue;
      if (await this.forges.isWriter(base, remark.author)) remarks.push(remark);
    }
    return { failures, remarks: remarks.slice(0, MOST_REMARKS) };
  }

  private async sendBack(visit: OpenVisit, session: Locked<SessionEntity>, news: News): Promise<void> {
    const { row, base, pull } = visit;
    const { attempts } = base.server.settings;
    const { agent, takesReviews } = await this.followUps.describe(session);
    const hasAgent = takesReviews || (agent !== null && session.workPackageId !== null);
    const isForAgent = hasAgent && row.attempts < attempts;
    const message = describe(pull.number, news);
    const feedback = [
      ...news.failures.map(({ name }) => ({ key: this.checkKey(pull.head, name), owesReply: false })),
      ...news.remarks.map(({ id }) => ({ key: remarkKey(id), owesReply: isForAgent })),
    ].map((one) => ({ ...one, head: pull.head }));
    await this.pullRequests.change(
      row,
      { feedback: [...row.feedback, ...feedback], attempts: row.attempts + Number(isForAgent) },
      { type: 'pull_request.sent_back', summary: message },
    );

    const why = hasAgent ? `The agent has had its ${plural(attempts, 'attempt')}. ` : '';
    const land = `\`countersign land ${shortId(session.id)}\``;
    const nextAction = isForAgent
      ? 'The agent was told. What it changes needs checks and an approval again.'
      : `${why}Read it at ${pull.url} and correct the change, or go on as it is with ${land}.`;
    const obstacle: Obstacle = { code: 'FORGE_FEEDBACK', message, nextAction };
    await this.sessions.update(session, { obstacle: this.redaction.json(obstacle) });
    if (isForAgent)
      await this.followUps.send(
        session,
        this.redaction.text(forgeFeedbackPrompt(news.failures, news.remarks)),
      );
    else
      await this.outbox.post({
        kind: 'INSIGHT',
        title: message,
        body: nextAction,
        path: `/sessions/${session.id}`,
      });
  }

  private checkKey(head: string, name: string): string {
    return this.redaction.text(`check ${head} ${name}`);
  }
}

function remarkKey(id: string): string {
  return `reply ${id}`;
}

function describe(number: number, { failures, remarks }: News): string {
  const authors = [...new Set(remarks.map(({ author }) => author.login))];
  const parts = [
    failures.length > 0 && `${listOf(failures.map(({ name }) => name))} failed`,
    remarks.length > 0 && `${listOf(authors)} left ${plural(remarks.length, 'comment')}`,
  ];
  return `On pull request #${number}, ${parts.filter(Boolean).join(', and ')}.`;
}
