import { CountersignError, firstLineOf, hasEnded, shortId, statusInWords } from '@countersign/core';
import { History, type MergeResult, type Store } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { IsNull, Not } from 'typeorm';
import { ProjectsService } from '../../base/projects/projects.service';
import { StoresService } from '../../base/projects/stores.service';
import { SessionEntity } from '../../base/sessions/session.entity';
import { requireNotDeleted, SessionsService } from '../../base/sessions/sessions.service';
import { UndoEntity } from '../../base/sessions/undo.entity';
import { CheckpointsService } from '../../change/checkpoints/checkpoints.service';
import { WorkspacesService } from '../../change/checkpoints/workspaces.service';
import { DiffsService } from '../../change/diffs/diffs.service';
import { PullRequestEntity } from '../../change/landing/pull-request.entity';
import { StartService } from '../../change/lifecycle/start.service';
import { ChecksService } from '../../change/validations/checks.service';
import { Database } from '../../platform/database/database';
import { insertRecord } from '../../platform/database/record.entity';
import { Leases } from '../../platform/team/leases';
import type { UndoPreview } from './undo.model';

/**
 * An undo is a new session that goes through the same gate, so history is never rewritten. A chunk is undone
 * by its session, and a whole package by the session that merged it.
 */
@Injectable()
export class UndoService {
  constructor(
    private readonly database: Database,
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly sessions: SessionsService,
    private readonly workspaces: WorkspacesService,
    private readonly checkpoints: CheckpointsService,
    private readonly diffs: DiffsService,
    private readonly checks: ChecksService,
    private readonly starter: StartService,
    private readonly leases: Leases,
  ) {}

  /** The session that takes this one back, unless that was given up or was undone itself. */
  async undoOf(undoneSessionId: string): Promise<SessionEntity | null> {
    const undos = await this.database
      .repository(UndoEntity)
      .find({ where: { undoneSessionId }, order: { position: 'DESC' } });
    const isUndone = (await this.sessions.get(undoneSessionId)).status === 'REVERTED';
    for (const { sessionId } of undos) {
      const session = await this.sessions.get(sessionId);
      if (isUndone ? session.status === 'LANDED' : !hasEnded(session.status)) return session;
    }
    return null;
  }

  async preview(sessionId: string): Promise<UndoPreview> {
    const session = await this.sessions.get(sessionId);
    const landedCommit = requireLanded(session);
    const { branch, head } = await this.branchHolding(session, landedCommit);
    const { store, files } = await this.diffs.of(session);
    const changed = new Set(
      files.flatMap(({ path, oldPath }) => (oldPath === null ? [path] : [oldPath, path])),
    );
    const later = await History.ofStore(store).changesSince(landedCommit, head);
    return {
      branch,
      paths: [...changed],
      dependents: later
        // After a rebase, the session's own commit is among them under another id.
        .filter(({ commit }) => commit.sessionId !== session.id)
        .map(({ commit, paths }) => ({ commit, paths: paths.filter((path) => changed.has(path)) }))
        .filter(({ paths }) => paths.length > 0),
      conflicts: (await reverted(store, session, head)).conflicts.map((conflict) => conflict.path),
    };
  }

  /** Asking again gives the undo that is under way. */
  async start(sessionId: string): Promise<SessionEntity> {
    const { id } = await this.sessions.get(sessionId);
    return this.leases.run(`undo ${id}`, async () => {
      const undone = await this.sessions.get(id);
      const landedCommit = requireLanded(undone);
      const undo = (await this.undoOf(id)) ?? (await this.startSession(undone, landedCommit));
      return this.workspaces.hold(undo.id, async (held) => {
        // Only an undo that is new, or that a crash left empty, still has its work to do.
        if (held.session.status !== 'OPEN' || (await this.checkpoints.capture(held)).kind !== 'START')
          return held.session;
        const { tree, conflicts } = await reverted(held.store, undone, held.session.baseCommit);
        await this.checkpoints.moveTo(held, tree, {
          kind: 'UNDO',
          description: `Took back session ${shortId(id)}`,
          conflicts,
        });
        if (conflicts.length === 0) await this.checks.queueRequired(held.session);
        return held.session;
      });
    });
  }

  private async startSession(undone: SessionEntity, landedCommit: string): Promise<SessionEntity> {
    const { branch } = await this.branchHolding(undone, landedCommit);
    const input = {
      projectId: undone.projectId,
      prompt: `Undo "${firstLineOf(undone.commitMessage)}"`,
      description: `This reverts commit ${landedCommit}.`,
      changeType: undone.changeType,
    };
    return this.starter.start(input, {
      targetBranch: branch,
      rulesBranch: branch === undone.targetBranch ? undone.rulesBranch : null,
      alongside: ({ id }) =>
        insertRecord(this.database.repository(UndoEntity), { sessionId: id, undoneSessionId: undone.id }),
    });
  }

  /** A chunk lands on its package's branch, and is on the target only once the package has landed. */
  private async branchHolding(
    session: SessionEntity,
    commit: string,
  ): Promise<{ branch: string; head: string }> {
    const project = await this.projects.get(session.projectId);
    const history = History.ofStore(await this.stores.of(project));
    const { rulesBranch, targetBranch, workPackageId } = session;
    // A forge may have squashed the package, and then the target has the chunk's work without its commit.
    const delivering =
      workPackageId === null
        ? null
        : await this.database
            .repository(SessionEntity)
            .findOneBy({ workPackageId, status: 'LANDED', mergeHead: Not(IsNull()) });
    const held = [commit, ...(delivering?.landedCommit ? [delivering.landedCommit] : [])];
    for (const branch of [rulesBranch ?? targetBranch, project.targetBranch]) {
      // A branch that has gone since holds nothing.
      const head = await this.stores.branchHead(project, branch).catch(() => null);
      for (const one of held)
        if (head !== null && (await history.contains(head, one))) return { branch, head };
    }
    const merged = { sessionId: delivering?.id ?? session.id, state: 'MERGED' } as const;
    if (await this.database.repository(PullRequestEntity).existsBy(merged)) {
      const message = `It was merged on the forge, and ${rulesBranch ?? targetBranch} in ${project.root} does not have that yet. Run \`git pull\` there, then undo it.`;
      throw new CountersignError('CONFLICT', message);
    }
    return { branch: targetBranch, head: await this.stores.branchHead(project, targetBranch) };
  }
}

/** `head` with the session's change taken out: a merge whose base is the state after it, and whose other side is the state before. */
function reverted(store: Store, session: SessionEntity, head: string): Promise<MergeResult> {
  return store.merge({ base: session.commit, ours: session.baseCommit, theirs: head });
}

function requireLanded(session: SessionEntity): string {
  const { id, status, landedCommit } = requireNotDeleted(session);
  if (status === 'LANDED' && landedCommit !== null) return landedCommit;
  const nextStep =
    status === 'REVERTED'
      ? 'To bring it back, undo the session that undid it.'
      : 'Only a landed session can be undone.';
  throw new CountersignError('CONFLICT', `Session ${shortId(id)} is ${statusInWords(status)}. ${nextStep}`);
}
