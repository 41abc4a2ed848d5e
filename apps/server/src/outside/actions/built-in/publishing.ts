import { CountersignError, describeBlockers, textParameter, withSessionTrailer } from '@countersign/core';
import { Remote } from '@countersign/workspace';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { ForgesService } from '../../../base/forges/forges.service';
import { OWN_BRANCHES } from '../../../base/projects/rules.service';
import { StoresService } from '../../../base/projects/stores.service';
import { GateService } from '../../../change/gate/gate.service';
import { LandingsService } from '../../../change/landing/landings.service';
import { NarrativeService } from '../../../change/lifecycle/narrative.service';
import { ReceiptsService } from '../../../record/receipts/receipts.service';
import { PullRequestTexts } from '../../forges/pull-request-texts';
import { PullRequestsService } from '../../forges/pull-requests.service';
import { ownBranchOf, SessionBranches } from '../../forges/session-branches';
import type { ActionSubject, Performance } from '../action';
import { ActionRegistry } from '../action-registry';

const PUSH_ADVICE =
  'This action never forces a push. If the remote is ahead, choose another branch, or fetch and merge what it has.';

interface Destination {
  name: string;
  remote: Remote;
  branch: string;
}

/** The actions that reach a remote. Each needs a person. */
@Injectable()
export class Publishing implements OnModuleInit {
  constructor(
    private readonly registry: ActionRegistry,
    private readonly stores: StoresService,
    private readonly forges: ForgesService,
    private readonly gate: GateService,
    private readonly landings: LandingsService,
    private readonly narrative: NarrativeService,
    private readonly receipts: ReceiptsService,
    private readonly branches: SessionBranches,
    private readonly texts: PullRequestTexts,
    private readonly pullRequests: PullRequestsService,
  ) {}

  onModuleInit(): void {
    const shared = {
      approval: 'always',
      outlivesSession: true,
      parameters: [textParameter('remote', 'origin'), textParameter('branch', '')],
    } as const;
    this.registry.add(
      {
        ...shared,
        name: 'push_branch',
        description: 'Pushes the session’s work to a branch of a remote, with the receipts.',
        explain: (subject) => this.explain(subject),
        perform: (performance) =>
          this.pullRequests.inTurn(performance.session, async () => {
            await this.push(performance, await this.destinationOf(performance));
          }),
      },
      {
        ...shared,
        name: 'open_pull_request',
        description:
          'Pushes the session’s work, and opens or updates its pull request, with the evidence as its body.',
        explain: async (subject) => {
          const { url } = await this.forges.requireLink(subject.project, subject.session.targetBranch);
          return `A pull request for ${subject.session.targetBranch} of ${url}\n${await this.explain(subject)}`;
        },
        perform: (performance) =>
          this.pullRequests.inTurn(performance.session, () => this.openPullRequest(performance)),
      },
    );
  }

  private async explain(subject: ActionSubject): Promise<string> {
    const { session } = subject;
    const { remote, branch } = await this.destinationOf(subject);
    const lines = [`To ${branch} at ${remote.url}`, await this.narrative.of(session)];
    if (session.landedCommit !== null) return lines.join('\n');
    const { gate } = await this.gate.evaluate(session);
    return [...lines, 'This work has not landed.', describeBlockers(gate.blockers)].join('\n');
  }

  private async push(performance: Performance, { remote, branch }: Destination): Promise<string> {
    const { session, say } = performance;
    const commit = session.landedCommit ?? (await this.commitFor(performance, branch));
    if (!(await this.branches.push(performance, { remote, branch, commit })))
      throw new CountersignError(
        'CONFLICT',
        `${branch} at ${remote.url} has commits that this lacks. ${PUSH_ADVICE}`,
      );
    say(`Pushed ${commit.slice(0, 8)} to ${branch}.`);
    await this.receipts.share(session, await this.forges.transport(remote));
    return commit;
  }

  /** A later push builds on the one before, so that it needs no force. */
  private async commitFor(subject: ActionSubject, branch: string): Promise<string> {
    const { project, session } = subject;
    const row = await this.pullRequests.unsettled(session.id);
    const taken = row?.branch === branch && row.headCommit === row.keptCommit ? row.keptCommit : null;
    const previous = taken ?? (await this.branches.lastPushed(subject, branch));
    if (previous !== null && (await (await this.stores.of(project)).treeOf(previous)) === session.tree)
      return previous;
    return this.branches.commit(subject, withSessionTrailer(session.commitMessage, session.id), previous);
  }

  private async openPullRequest(performance: Performance): Promise<void> {
    const { session, say } = performance;
    const destination = await this.destinationOf(performance);
    const { name: remote, branch } = destination;
    const row =
      (await this.pullRequests.unsettled(session.id)) ??
      (await this.pullRequests.create(session.id, { remote, branch }));
    if (row.number === null) await this.pullRequests.update(row, { remote, branch });
    else if (row.branch !== branch)
      throw new CountersignError(
        'CONFLICT',
        `The session has pull request #${row.number}, from ${row.branch}. Name that branch.`,
      );

    const visit = await this.pullRequests.visit(row, session);
    const headCommit = await this.push(performance, { ...destination, remote: visit.fork.remote });
    await this.pullRequests.update(row, { headCommit });
    await this.landings.wakePullRequest(session.id);
    if (visit.pull?.state === 'CLOSED') await visit.base.pulls.setOpen(visit.pull.number, true);
    await this.texts.publish(visit, session);
    say(`The pull request is at ${row.url ?? ''}`);
  }

  private async destinationOf({ project, session, values }: ActionSubject): Promise<Destination> {
    const { remote: name = '', branch: chosen = '' } = values;
    const branch = chosen || ownBranchOf(session);
    if (session.tree === session.baseTree) {
      throw new CountersignError('BAD_INPUT', 'The session has no changes to push. Make some first.');
    }
    if (
      session.landedCommit === null &&
      (!branch.startsWith(OWN_BRANCHES) || branch === session.targetBranch)
    ) {
      throw new CountersignError(
        'GATE_CLOSED',
        `Work that has not landed goes only to a branch of its own under ${OWN_BRANCHES}. Land it first, or leave the branch out.`,
      );
    }
    const remote = await Remote.forPushing((await this.stores.repository(project)).root, name);
    await remote.requireBranchName(branch);
    return { name, remote, branch };
  }
}
