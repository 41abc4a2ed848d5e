import { posix } from 'node:path';
import { hunksAsText, pick, type Blocker, type ReviewComment } from '@countersign/core';
import { boundedOutput } from '@countersign/agents';
import { Injectable } from '@nestjs/common';
import { ProjectsService } from '../../base/projects/projects.service';
import { NotesService } from '../../base/sessions/notes.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { WorkspacesService } from '../../change/checkpoints/workspaces.service';
import { DiffsService } from '../../change/diffs/diffs.service';
import type { GateModel } from '../../change/gate/gate.model';
import { GateService } from '../../change/gate/gate.service';
import { CommentPlaces } from '../../change/review/comment-places';
import { CommentsService } from '../../change/review/comments.service';
import { ReviewsService } from '../../change/review/reviews.service';
import { PermissionsService } from '../permissions/permissions.service';

const FILES_SHOWN = 200;
const CONTEXT_LINES = 3;

export interface GateReport {
  /** Null once the session has ended. */
  nextStep: GateModel['nextStep'] | null;
  blockers: Pick<Blocker, 'code' | 'subject' | 'message' | 'nextAction' | 'waivable'>[];
}

interface ChangeRequest {
  reason: string | null;
  comments: ReviewComment[];
}

/** A session as an agent reads it. */
@Injectable()
export class SessionReports {
  constructor(
    private readonly projects: ProjectsService,
    private readonly notes: NotesService,
    private readonly workspaces: WorkspacesService,
    private readonly diffs: DiffsService,
    private readonly gates: GateService,
    private readonly permissions: PermissionsService,
    private readonly reviews: ReviewsService,
    private readonly comments: CommentsService,
    private readonly places: CommentPlaces,
  ) {}

  /** Null unless the last decision asked for changes. */
  async requestedChanges(session: SessionEntity): Promise<ChangeRequest | null> {
    const review = (await this.reviews.list(session)).findLast(({ carried }) => !carried);
    if (review?.decision !== 'CHANGES_REQUESTED') return null;
    const comments = (await this.comments.list(session.id)).filter(({ reviewId }) => reviewId === review.id);
    return {
      reason: review.reason,
      comments: await Promise.all(comments.map((comment) => this.places.atLatest(comment))),
    };
  }

  async gate(session: SessionEntity): Promise<GateReport> {
    const gate = await this.gates.describe(session);
    const blockers = (await this.gates.blockers(session)).map((blocker) =>
      pick(blocker, ['code', 'subject', 'message', 'nextAction', 'waivable']),
    );
    return { nextStep: gate?.nextStep ?? null, blockers };
  }

  async overview(session: SessionEntity): Promise<object> {
    const { id: sessionId, prompt, status, targetBranch, tree } = session;
    const { files } = await this.diffs.of(session);
    const steps = await this.notes.planSteps(sessionId);
    return {
      ...{ sessionId, prompt, status, targetBranch, tree },
      workspacePath: await this.workspaces.location(session),
      planSteps: steps.map(({ kind, title, details }, at) => ({ number: at + 1, kind, title, details })),
      notes: (await this.notes.notes(sessionId)).map((note) => pick(note, ['author', 'level', 'message'])),
      changedFileCount: files.length,
      changedFiles: files.slice(0, FILES_SHOWN).map(({ path }) => path),
      ...(await this.gate(session)),
      requestedChanges: await this.requestedChanges(session),
    };
  }

  /** Files that the policy does not let an agent read freely are named and not shown. */
  async diff(session: SessionEntity, paths: readonly string[] | undefined): Promise<object> {
    const diff = await this.diffs.of(session);
    const { subdirectory } = await this.projects.get(session.projectId);
    const effectOn = await this.permissions.readingPolicy({
      projectId: session.projectId,
      sessionId: session.id,
    });
    const isReadable = (path: string): boolean =>
      effectOn(posix.relative(`/${subdirectory}`, `/${path}`)) === 'allow';
    const wanted = diff.files.filter(({ path }) => paths?.includes(path) ?? true);
    const shown = wanted.filter((file) => isReadable(file.path) && isReadable(file.oldPath ?? file.path));
    const files = await this.diffs.hunks(diff, {
      paths: shown.slice(0, FILES_SHOWN).map(({ path }) => path),
      context: CONTEXT_LINES,
    });
    return {
      additions: diff.additions,
      deletions: diff.deletions,
      diff: boundedOutput(files.map(hunksAsText).join('\n')),
      filesNotShown: wanted.length - files.length,
    };
  }
}
