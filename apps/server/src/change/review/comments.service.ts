import { CountersignError, plural, truncate } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { IsNull } from 'typeorm';
import { recordsOf } from '../../base/sessions/session-records';
import { SessionEntity } from '../../base/sessions/session.entity';
import { requireOpen, SessionsService } from '../../base/sessions/sessions.service';
import { currentActor } from '../../platform/auth/actor';
import { Database } from '../../platform/database/database';
import { findByPrefix, notFound } from '../../platform/database/find-by-prefix';
import { insertRecord, updateRecord } from '../../platform/database/record.entity';
import { requireText } from '../../platform/input';
import type { EventType } from '../../platform/journal/events';
import type { Locked } from '../../platform/journal/lock';
import { Redaction } from '../../platform/redaction';
import { requireVersion } from '../../platform/versions';
import { type Diff, DiffsService } from '../diffs/diffs.service';
import { CommentPlaces, type Place } from './comment-places';
import { CommentEntity } from './comment.entity';
import type { AddCommentInput, EditCommentInput } from './comment.model';

const LONGEST_BODY = 16_000;
const LONGEST_LINE_TEXT = 500;

/** Line comments. One can be changed until a review collects it. */
@Injectable()
export class CommentsService {
  constructor(
    private readonly database: Database,
    private readonly redaction: Redaction,
    private readonly sessions: SessionsService,
    private readonly diffs: DiffsService,
    private readonly places: CommentPlaces,
  ) {}

  list(sessionId: string): Promise<CommentEntity[]> {
    return recordsOf(this.database, CommentEntity, sessionId);
  }

  /** What a reader of the diff needs: those of the last review that had any, and the pending ones. */
  async current(sessionId: string): Promise<CommentEntity[]> {
    const comments = await this.list(sessionId);
    const last = comments.findLast(({ reviewId }) => reviewId !== null);
    return comments.filter(({ reviewId }) => reviewId === null || reviewId === last?.reviewId);
  }

  async collect({ id: sessionId }: Locked<SessionEntity>, reviewId: string): Promise<void> {
    await this.database.repository(CommentEntity).update({ sessionId, reviewId: IsNull() }, { reviewId });
  }

  async add(input: AddCommentInput): Promise<CommentEntity> {
    const body = this.clean(input.body);
    const diff = await this.diffs.of(await this.sessions.get(input.sessionId), input);
    const place = placeIn(diff, input);
    const lineText = truncate(this.redaction.text(await textAt(diff, place)), LONGEST_LINE_TEXT);
    const { side } = input;
    const onRemovedLine = side === 'OLD' && !(await this.places.follow(diff.store, place, diff.toTree));
    return this.sessions.withLock(input.sessionId, async (session) => {
      requireOpen(session);
      const comment = await insertRecord(this.database.repository(CommentEntity), {
        ...place,
        sessionId: session.id,
        side,
        lineText,
        onRemovedLine,
        body,
        author: currentActor().name,
      });
      return this.announce(comment, 'comment.added', 'Commented on');
    });
  }

  edit(input: EditCommentInput): Promise<CommentEntity> {
    const body = this.clean(input.body);
    return this.whilePending(input.commentId, async (comment) => {
      requireVersion('The comment', comment.body, input.replaces);
      await updateRecord(this.database.repository(CommentEntity), comment, { body });
      return this.announce(comment, 'comment.edited', 'Edited a comment on');
    });
  }

  delete(id: string): Promise<CommentEntity> {
    return this.whilePending(id, async (comment) => {
      await this.database.repository(CommentEntity).delete({ id: comment.id });
      return this.announce(comment, 'comment.deleted', 'Deleted a comment on');
    });
  }

  private async get(id: string): Promise<CommentEntity> {
    const comment = await findByPrefix(this.database.repository(CommentEntity), id);
    return comment ?? notFound('comment', id, "Find it on its session's diff.");
  }

  private async whilePending<T>(id: string, work: (comment: CommentEntity) => Promise<T>): Promise<T> {
    return this.sessions.withLock((await this.get(id)).sessionId, async () => {
      const comment = await this.get(id);
      if (comment.reviewId === null) return work(comment);
      throw new CountersignError('CONFLICT', 'That comment was sent with a review. Write a new one.');
    });
  }

  private async announce(
    comment: CommentEntity,
    type: EventType<'comment'>,
    verb: string,
  ): Promise<CommentEntity> {
    const { id: commentId, sessionId, tree, path, line, body } = comment;
    const summary = `${verb} line ${line} of ${path}.`;
    await this.sessions.record(sessionId, { type, summary, data: { commentId, tree, path, line, body } });
    return comment;
  }

  private clean(body: string): string {
    if (body.length > LONGEST_BODY)
      throw new CountersignError(
        'LIMIT',
        `A comment holds ${plural(LONGEST_BODY, 'character')}. Shorten it.`,
      );
    return this.redaction.text(requireText(body, 'comment', 'Say what should change.')).trim();
  }
}

function placeIn({ files, fromTree, toTree }: Diff, { side, path, line }: AddCommentInput): Place {
  if (side === 'NEW') return { tree: toTree, path, line };
  return { tree: fromTree, path: files.find((file) => file.path === path)?.oldPath ?? path, line };
}

async function textAt({ store, toTree }: Diff, { tree, path, line }: Place): Promise<string> {
  const file = await store.readFile(tree, path);
  if (!file) {
    const message = `The ${tree === toTree ? 'new' : 'old'} side has no file ${path}. Give its path from the repository's root.`;
    throw new CountersignError('NOT_FOUND', message);
  }
  if (file.content.includes(0))
    throw new CountersignError(
      'BAD_INPUT',
      `${path} is binary, so it has no lines. Say it in the review's reason.`,
    );
  const lines = file.content.toString().split(/\r?\n/);
  if (lines.at(-1) === '') lines.pop();
  const text = lines[line - 1];
  if (text !== undefined) return text;
  const message = `${path} has ${plural(lines.length, 'line')}, and no line ${line}. Choose one of them.`;
  throw new CountersignError('BAD_INPUT', message);
}
