import {
  CountersignError,
  describeBlockers,
  pullRequestBody,
  shortId,
  textParameter,
  titleOf,
  withSessionTrailer,
} from '@countersign/core';
import { RemoteBranch } from '@countersign/workspace';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { OWN_BRANCHES } from '../../../base/projects/rules.service';
import { StoresService } from '../../../base/projects/stores.service';
import { GateService } from '../../../change/gate/gate.service';
import { NarrativeService } from '../../../change/lifecycle/narrative.service';
import { Redaction } from '../../../platform/redaction';
import type { ActionSubject, Performance } from '../action';
import { ActionRegistry } from '../action-registry';
import { runOrFail } from '../command-actions';

const PUSH_ADVICE =
  'Countersign never forces a push. If the remote is ahead, choose another branch, or fetch and merge what it has.';

/** The actions that reach a remote. Each needs a person. */
@Injectable()
export class Publishing implements OnModuleInit {
  constructor(
    private readonly redaction: Redaction,
    private readonly registry: ActionRegistry,
    private readonly stores: StoresService,
    private readonly gate: GateService,
    private readonly narrative: NarrativeService,
  ) {}

  onModuleInit(): void {
    const destination = [textParameter('remote', 'origin'), textParameter('branch', '')];
    const shared = {
      approval: 'always',
      outlivesSession: true,
      explain: (subject: ActionSubject) => this.explain(subject),
    } as const;
    this.registry.add(
      {
        ...shared,
        name: 'push_branch',
        description: 'Pushes the session’s work to a branch of a remote, with the receipts.',
        parameters: destination,
        perform: async (performance) => {
          await this.push(performance);
        },
      },
      {
        ...shared,
        name: 'open_pull_request',
        description: 'Pushes the session’s work, and opens a pull request with the evidence as its body.',
        parameters: [...destination, { ...textParameter('with', 'auto'), choices: ['auto', 'gh', 'glab'] }],
        perform: async (performance) => this.openPullRequest(performance, await this.push(performance)),
      },
    );
  }

  private async explain(subject: ActionSubject): Promise<string> {
    const { session } = subject;
    const { url, branch } = await this.destinationOf(subject);
    const lines = [`To ${branch} at ${url}`, await this.narrative.of(session)];
    if (session.landedCommit !== null) return lines.join('\n');
    const { gate } = await this.gate.evaluate(session);
    return [...lines, 'This work has not landed.', describeBlockers(gate.blockers)].join('\n');
  }

  private async push(performance: Performance): Promise<RemoteBranch> {
    const { project, session, controls, say } = performance;
    const destination = await this.destinationOf(performance);
    const store = await this.stores.of(project);
    const pushedRef = `refs/pushed/${session.id}/${Buffer.from(destination.branch).toString('hex')}`;
    const previous = await store.git.text(['for-each-ref', '--format=%(objectname)', pushedRef]);
    const commit = session.landedCommit ?? (await this.commitOn(previous, performance));
    const command = await destination.pushCommand(commit);
    await runOrFail({ ...controls, command, cwd: destination.root }, PUSH_ADVICE);
    await this.stores.keep(project, pushedRef, commit, [session.commit, session.baseCommit]);
    say(`Pushed ${commit.slice(0, 8)} to ${destination.branch}.`);
    return destination;
  }

  /** A later push builds on the one before, so that it needs no force. */
  private async commitOn(previous: string, { project, session }: ActionSubject): Promise<string> {
    const store = await this.stores.of(project);
    if (previous && (await store.treeOf(previous)) === session.tree) return previous;
    const candidates = [previous, session.baseCommit, session.mergeHead ?? ''].filter(Boolean);
    const independent = await store.git.text(['merge-base', '--independent', ...candidates]);
    return (await this.stores.repository(project)).createCommit({
      store,
      tree: session.tree,
      parents: candidates.filter((commit) => independent.includes(commit)),
      message: withSessionTrailer(session.commitMessage, session.id),
    });
  }

  private async openPullRequest(
    { session, values, controls }: Performance,
    { root, url, branch }: RemoteBranch,
  ): Promise<void> {
    const { gate, evidence } = await this.gate.evaluate(session);
    const body = pullRequestBody(
      this.redaction.json({
        narrative: await this.narrative.of(session),
        sessionId: session.id,
        tree: session.tree,
        checks: evidence.checks,
        flags: evidence.flags,
        blockers: session.landedCommit === null ? gate.blockers : [],
      }),
    );
    const common = [`--repo=${url}`, `--title=${titleOf(session.commitMessage)}`];
    const target = session.targetBranch;
    const isGitLab = values['with'] === 'auto' ? url.includes('gitlab') : values['with'] === 'glab';
    const command = isGitLab
      ? [
          'glab',
          'mr',
          'create',
          ...common,
          `--source-branch=${branch}`,
          `--target-branch=${target}`,
          `--description=${body}`,
          '--yes',
        ]
      : ['gh', 'pr', 'create', ...common, `--head=${branch}`, `--base=${target}`, `--body=${body}`];
    await runOrFail(
      { ...controls, command, cwd: root },
      'The branch is pushed, but no pull request was opened.',
    );
  }

  private async destinationOf({ project, session, values }: ActionSubject): Promise<RemoteBranch> {
    const { remote = '', branch: chosen = '' } = values;
    const branch = chosen || `${OWN_BRANCHES}${shortId(session.id)}`;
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
    const repository = await this.stores.repository(project);
    // The receipts go along, so they must be the latest.
    await repository.receipts();
    return RemoteBranch.find(repository.root, remote, branch);
  }
}
