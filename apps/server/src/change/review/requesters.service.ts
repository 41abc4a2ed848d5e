import type { CheckpointKind, Requester } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import type { Actor } from '../../platform/auth/actor';
import { rowsWith } from '../../platform/database/batched-reads';
import { Database } from '../../platform/database/database';
import { Journal } from '../../platform/journal/journal';
import type { Aggregate } from '../../platform/journal/lock';
import { RequesterEntity } from './requester.entity';

/** Asking for changes, steering an agent and answering its questions are a reviewer's work, and not here. */
const REQUESTS = [
  'session.started',
  'exec.finished',
  'run.started',
  'plan.proposed',
  'package.drafted',
  'package.edited',
  'requirement.added',
  'requirement.edited',
] as const;

/** Looking at a session records what lies in its workspace, and landing merges. Neither is the person's edit. */
const EDITS: readonly CheckpointKind[] = ['CHANGES', 'RESTORE', 'UNDO'];

/** Who asked for each piece of work or edited it, by account. An agent counts as the person it acts for. */
@Injectable()
export class RequestersService implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly sessions: SessionsService,
  ) {}

  onModuleInit(): void {
    this.journal.subscribe(REQUESTS, (work, _, by) => this.add(work, by));
    this.journal.subscribe(['checkpoint.created'], async (session, { data }, by) => {
      if (by.kind === 'agent' || EDITS.includes(data.kind)) await this.add(session, by);
    });
    this.journal.subscribe(['package.drafted'], async ({ id }, { data }) => {
      await this.database.query(
        'INSERT INTO requesters SELECT $1, person_id, name FROM requesters WHERE work_id = $2 ON CONFLICT DO NOTHING',
        [id, data.requirementId],
      );
    });
  }

  /** Those who cannot approve the session when its rules ask for another person. Null when anyone can. */
  async barredFrom(session: SessionEntity): Promise<Requester[] | null> {
    // A chunk lands on its package's own branch. The final review is what reaches the target.
    const isChunk = session.workPackageId !== null && session.mergeHead === null;
    if (isChunk) return null;
    const repository = this.database.repository(RequesterEntity);
    const rows = await rowsWith(repository, 'workId', session.id);
    if (session.workPackageId !== null)
      rows.push(...(await rowsWith(repository, 'workId', session.workPackageId)));
    const names = new Map(rows.map(({ personId, name }) => [personId, name]));
    return [...names].map(([id, name]) => ({ id, name })).sort((a, b) => a.name.localeCompare(b.name));
  }

  private async add({ kind, id }: Aggregate, { personId }: Actor): Promise<void> {
    if (personId === undefined) return;
    const workPackageId = kind === 'session' ? (await this.sessions.get(id)).workPackageId : null;
    await this.database.query(
      'INSERT INTO requesters SELECT unnest($1::uuid[]), id, name FROM people WHERE id = $2 ON CONFLICT DO NOTHING',
      [workPackageId === null ? [id] : [id, workPackageId], personId],
    );
  }
}
