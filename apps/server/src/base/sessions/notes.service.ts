import { titleOf } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { currentActor } from '../../platform/auth/actor';
import { Database } from '../../platform/database/database';
import { insertRecord } from '../../platform/database/record.entity';
import { requireText } from '../../platform/input';
import { Lock } from '../../platform/journal/lock';
import { Redaction } from '../../platform/redaction';
import { recordsOf } from './session-records';
import { NoteEntity, PlanStepEntity, type PlanStepKind, type SessionEntity } from './session.entity';
import type { AddNoteInput, AddPlanStepInput } from './session.input';
import { requireNotDeleted, SessionsService } from './sessions.service';

/** What people and agents write about a session: its plan steps and notes. Both can be added at any time. */
@Injectable()
export class NotesService {
  constructor(
    private readonly database: Database,
    private readonly redaction: Redaction,
    private readonly sessions: SessionsService,
  ) {}

  planSteps(sessionId: string): Promise<PlanStepEntity[]> {
    return recordsOf(this.database, PlanStepEntity, sessionId);
  }

  notes(sessionId: string): Promise<NoteEntity[]> {
    return recordsOf(this.database, NoteEntity, sessionId);
  }

  addPlanStep(input: AddPlanStepInput, kind: PlanStepKind = 'PLANNED'): Promise<SessionEntity> {
    const title = this.redaction.text(
      requireText(input.title, "step's title", 'Say in a line what the step does.'),
    );
    const details = this.redaction.optionalText(input.details);
    return this.sessions.withLock(input.sessionId, async (session) => {
      requireNotDeleted(session);
      await insertRecord(this.database.repository(PlanStepEntity), {
        sessionId: session.id,
        kind,
        title,
        details,
      });
      await this.sessions.record(session.id, {
        type: 'plan_step.added',
        summary: `${kind === 'PLANNED' ? 'Planned' : 'Done without a plan step'}: ${titleOf(title)}`,
        data: { kind, title, details },
      });
      return session;
    });
  }

  /** A whole plan at once. Give text that is redacted, and record the plan yourself. */
  async addPlanSteps(
    { id: sessionId }: Lock,
    steps: readonly { title: string; details: string }[],
  ): Promise<void> {
    await this.database.query(
      `INSERT INTO plan_steps (id, created_at, session_id, title, details)
       SELECT gen_random_uuid(), now(), $1, * FROM unnest($2::text[], $3::text[])`,
      [sessionId, steps.map(({ title }) => title), steps.map(({ details }) => details)],
    );
  }

  addNote({ sessionId, level, ...input }: AddNoteInput): Promise<SessionEntity> {
    const message = this.redaction.text(
      requireText(input.message, 'note', 'Write what should be on record.'),
    );
    return this.sessions.withLock(sessionId, async (session) => {
      requireNotDeleted(session);
      const note = { sessionId: session.id, level, message, author: currentActor().name };
      await insertRecord(this.database.repository(NoteEntity), note);
      await this.sessions.record(session.id, {
        type: 'note.added',
        summary: `Noted: ${titleOf(message)}`,
        data: { level, message },
      });
      return session;
    });
  }
}
