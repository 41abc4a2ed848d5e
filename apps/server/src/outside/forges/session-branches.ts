import {
  CountersignError,
  describeLeftOut,
  HOW_TO_ADD_A_FORGE,
  namesProtection,
  shortId,
} from '@countersign/core';
import { Ancestry, type Remote } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { ForgesService } from '../../base/forges/forges.service';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { OWN_BRANCHES } from '../../base/projects/rules.service';
import { StoresService } from '../../base/projects/stores.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { TargetsService } from '../../change/checkpoints/targets.service';

interface Subject {
  project: ProjectEntity;
  session: SessionEntity;
}

export interface Push {
  remote: Remote;
  branch: string;
  commit: string;
  /** The one commit that it may replace. Left out, the branch only moves forward. */
  replacing?: string | null;
}

export function ownBranchOf({ id }: SessionEntity): string {
  return `${OWN_BRANCHES}${shortId(id)}`;
}

/** Puts a session's work on a branch of a remote, for a landing and for the actions alike. */
@Injectable()
export class SessionBranches {
  constructor(
    private readonly stores: StoresService,
    private readonly forges: ForgesService,
    private readonly targets: TargetsService,
  ) {}

  /** The session's tree as one commit on its base, and on `kept` too. */
  async commit({ project, session }: Subject, message: string, kept: string | null): Promise<string> {
    const store = await this.stores.of(project);
    const own = await this.targets.parentsOf({ session, store });
    const parents = kept === null ? own : await new Ancestry(store).independent([kept, ...own]);
    const repository = await this.stores.repository(project);
    const commit = await repository.createCommit({ store, tree: session.tree, parents, message });
    await this.stores.keep(project, `refs/proposed/${session.id}/${commit}`, commit, [
      session.commit,
      ...parents,
    ]);
    return commit;
  }

  /** False when the branch is not where it was expected. */
  async push({ project, session }: Subject, { remote, branch, commit, replacing }: Push): Promise<boolean> {
    const [unstored] = session.landedCommit === null ? describeLeftOut(session.leftOut, 'BLOCKS') : [];
    if (unstored) throw new CountersignError('GATE_CLOSED', `${unstored.message} ${unstored.nextAction}`);
    const transport = await this.forges.transport(remote);
    await transport.pushLargeFiles(await this.stores.of(project), commit);
    const result = await transport.push(commit, branch, replacing);
    if (result === 'moved') return false;
    if (result !== 'pushed') throw await this.refusal(project, remote, branch, result.refused);
    await this.stores.keep(project, pushedRef(session, branch), commit, [session.commit, session.baseCommit]);
    return true;
  }

  async lastPushed({ project, session }: Subject, branch: string): Promise<string | null> {
    const store = await this.stores.of(project);
    return (
      (await store.git.text(['for-each-ref', '--format=%(objectname)', pushedRef(session, branch)])) || null
    );
  }

  private async refusal(
    project: ProjectEntity,
    remote: Remote,
    branch: string,
    said: string,
  ): Promise<CountersignError> {
    if (!namesProtection(said))
      return new CountersignError(
        /declined|denied|hook|403/i.test(said) ? 'FORBIDDEN' : 'UNAVAILABLE',
        `The push to ${branch} at ${remote.url} failed: ${said}`,
      );
    const advice = (await this.forges.linkOf(project))
      ? 'Land through a pull request, or lift the protection of that branch.'
      : HOW_TO_ADD_A_FORGE;
    return new CountersignError(
      'FORBIDDEN',
      `${branch} at ${remote.url} is protected, and refused the push: ${said} ${advice}`,
    );
  }
}

function pushedRef({ id }: SessionEntity, branch: string): string {
  return `refs/pushed/${id}/${Buffer.from(branch).toString('hex')}`;
}
