import { followLine, type ReviewComment } from '@countersign/core';
import type { ChangedFile, FileHunks, Store } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { SessionsService } from '../../base/sessions/sessions.service';
import { Memo } from '../../platform/memo';
import { type Diff, DiffsService } from '../diffs/diffs.service';
import type { CommentEntity } from './comment.entity';
import type { PlacedCommentModel } from './comment.model';

export interface Place {
  tree: string;
  path: string;
  line: number;
}

/** Follows commented lines from tree to tree, through edits around them and through renames. */
@Injectable()
export class CommentPlaces {
  private readonly changedFiles = new Memo<ChangedFile[]>(200);
  private readonly hunks = new Memo<FileHunks[]>(200);

  constructor(
    private readonly sessions: SessionsService,
    private readonly diffs: DiffsService,
  ) {}

  /** Null when the line was changed or removed. */
  async follow(store: Store, { tree: from, path, line }: Place, tree: string): Promise<Place | null> {
    if (from === tree) return { tree, path, line };
    const files = await this.changedFiles.get(`${from} ${tree}`, () => store.changedFiles(from, tree));
    const file = files.find((one) => (one.oldPath ?? one.path) === path);
    if (!file) return { tree, path, line };
    if (file.status === 'DELETED' || file.binary) return null;
    const [changes] = await this.hunks.get(`${file.oldBlob ?? ''} ${file.newBlob ?? ''}`, () =>
      store.hunks(from, tree, [file], 1),
    );
    const moved = changes?.truncated ? null : followLine(changes?.hunks ?? [], line);
    return moved === null ? null : { tree, path: file.path, line: moved };
  }

  /** When its own side has lost the line, the other may still show it, beside what replaced it. */
  async inDiff(comment: CommentEntity, { store, fromTree, toTree }: Diff): Promise<PlacedCommentModel> {
    for (const side of [comment.side, comment.side === 'NEW' ? 'OLD' : 'NEW'] as const) {
      const place = await this.follow(store, comment, side === 'NEW' ? toTree : fromTree);
      if (place) return { comment, side, path: place.path, line: place.line };
    }
    return { comment, side: comment.side, path: comment.path, line: null };
  }

  /** The comment as it stands in its session's latest checkpoint. */
  async atLatest(comment: CommentEntity): Promise<ReviewComment> {
    const { store, toTree } = await this.diffs.of(await this.sessions.get(comment.sessionId));
    const place = await this.follow(store, comment, toTree);
    const { path, line } = place ?? comment;
    const { lineText, onRemovedLine, body } = comment;
    return { path, line, lineText, onRemovedLine, outdated: onRemovedLine === (place !== null), body };
  }
}
