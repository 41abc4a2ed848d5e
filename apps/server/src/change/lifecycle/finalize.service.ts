import {
  completionBlockers,
  CountersignError,
  describeBlockers,
  hasEnded,
  shortId,
  statusInWords,
  withSessionTrailer,
  type SessionStatus,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { OWN_BRANCHES } from '../../base/projects/rules.service';
import { StoresService } from '../../base/projects/stores.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { requireOpen, requireTree, SessionsService } from '../../base/sessions/sessions.service';
import { Redaction } from '../../platform/redaction';
import { CheckpointsService } from '../checkpoints/checkpoints.service';
import { TargetsService } from '../checkpoints/targets.service';
import { WorkspacesService, type HeldWorkspace } from '../checkpoints/workspaces.service';
import { GateService } from '../gate/gate.service';
import type { FinalizeSessionInput } from './lifecycle.input';

const ENDINGS: readonly SessionStatus[] = ['COMPLETED', 'FAILED', 'CANCELLED'];

/** The ways out of a session other than a landing. */
@Injectable()
export class FinalizeService {
  constructor(
    private readonly redaction: Redaction,
    private readonly sessions: SessionsService,
    private readonly workspaces: WorkspacesService,
    private readonly checkpoints: CheckpointsService,
    private readonly gate: GateService,
    private readonly stores: StoresService,
    private readonly targets: TargetsService,
  ) {}

  finalize({ sessionId, status, summary, tree }: FinalizeSessionInput): Promise<SessionEntity> {
    if (!ENDINGS.includes(status)) {
      const message = `A session cannot be finalized as ${status}. Choose ${ENDINGS.join(', ')}; only a landing makes it LANDED.`;
      throw new CountersignError('BAD_INPUT', message);
    }
    return this.workspaces.holdOpen(sessionId, async (held) => {
      await this.checkpoints.capture(held);
      requireTree(held.session, tree);
      if (status === 'COMPLETED') {
        await this.requirePassingChecks(held.session);
        if (held.session.tree !== held.session.baseTree) await this.putOnBranch(held);
      }
      return this.sessions.withLock(sessionId, (session) => {
        requireOpen(session);
        const changes = { summary: this.redaction.json(summary ?? null) };
        return this.sessions.moveTo(
          session,
          status,
          `Ended the session as ${statusInWords(status)}.`,
          changes,
        );
      });
    });
  }

  exportBranch(sessionId: string): Promise<SessionEntity> {
    return this.workspaces.hold(sessionId, async (held) => {
      if (!hasEnded(held.session.status)) await this.checkpoints.capture(held);
      if (held.session.tree === held.session.baseTree) {
        throw new CountersignError(
          'BAD_INPUT',
          'The session has no changes to put on a branch. Make some first.',
        );
      }
      return this.putOnBranch(held);
    });
  }

  private async requirePassingChecks(session: SessionEntity): Promise<void> {
    const blockers = completionBlockers((await this.gate.evaluate(session)).gate);
    if (blockers.length === 0) return;
    const message = `Session ${shortId(session.id)} is not complete. Resolve this, or finalize it as FAILED or CANCELLED.\n${describeBlockers(blockers)}`;
    throw new CountersignError('GATE_CLOSED', message);
  }

  private async putOnBranch(held: HeldWorkspace): Promise<SessionEntity> {
    const { session, project, store } = held;
    const repository = await this.stores.repository(project);
    const tipOf = (name: string): Promise<string | null> => repository.head(name).catch(() => null);
    const own = `${OWN_BRANCHES}${shortId(session.id)}`;
    // On a remote, a pull request or a push may have taken that name, and an export must not replace what it holds.
    const isTaken = project.url !== null && ![null, session.branchCommit].includes(await tipOf(own));
    const branch = isTaken ? `${own}-export` : own;
    const message = withSessionTrailer(session.commitMessage, session.id);
    const commit = await repository.createCommit({
      store,
      tree: session.tree,
      parents: await this.targets.parentsOf(held),
      message,
    });
    const present = await tipOf(branch);
    await repository.putBranch({ store, branch, commit, expected: present && session.branchCommit });
    return this.sessions.withLock(session.id, async (locked) => {
      await this.sessions.update(locked, { branch, branchCommit: commit });
      await this.sessions.record(session.id, {
        type: 'session.exported',
        summary: `Put the work on the branch ${branch}.`,
        data: { branch, commit, tree: session.tree },
      });
      return locked;
    });
  }
}
