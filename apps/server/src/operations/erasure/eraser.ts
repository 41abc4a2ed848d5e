import { CountersignError } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { ForgettingService } from '../../agents/memory/forgetting.service';
import type { ProjectEntity } from '../../base/projects/project.entity';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { Database } from '../../platform/database/database';
import { insertRecord } from '../../platform/database/record.entity';
import { Jobs } from '../../platform/jobs/jobs';
import { ERASURE } from '../../platform/journal/chain';
import { Journal } from '../../platform/journal/journal';
import { Invalidations } from '../../platform/live/invalidations';
import { ErasureEntity } from './erasure.entity';
import { type Belongings, mentions, Rows } from './rows';
import { ERASURES } from './sweeper';
import { tombstoneOf } from './tombstone';

/** Whole chains of what goes, and in those of packages and the like, each entry that speaks of it. */
const ENTRIES = `
  SELECT aggregate_kind AS kind, aggregate_id AS id, array_agg(entry_id) AS "entryIds"
  FROM journal_entries JOIN journal_payloads ON entry_id = id
  WHERE type <> '${ERASURE}' AND CASE
    WHEN aggregate_id = ANY($1) THEN true
    WHEN aggregate_kind IN ('session', 'memory', 'installation') OR type = 'project.landed' THEN false
    ELSE ${mentions('body')} END
  GROUP BY 1, 2 ORDER BY 1, 2`;

/** A pass that another session has reused is that session's evidence too, so the first such one inherits it. */
const HAND_OVER = `
  WITH heirs AS (
    SELECT DISTINCT ON (reused_from_id) reused_from_id AS old, id AS heir FROM validations
    WHERE reused_from_id = ANY($1) AND id <> ALL($1) ORDER BY reused_from_id, position
  ), output AS (UPDATE validation_output SET validation_id = heir FROM heirs WHERE validation_id = old),
  reports AS (UPDATE test_reports SET validation_id = heir FROM heirs WHERE validation_id = old)
  UPDATE validations SET reused_from_id = nullif(heir, id) FROM heirs WHERE reused_from_id = old AND id <> ALL($1)`;

/** What agents wrote of a chunk's work is kept with the chunk. */
const OF_CHUNKS = `
  WITH emptied AS (UPDATE chunks SET brief = NULL, hold = NULL, turn = NULL WHERE session_id = ANY($1) RETURNING id)
  DELETE FROM chunk_evidence WHERE chunk_id IN (SELECT id FROM emptied)`;

/** A job that concerns what is to go still runs. It will have ended in a moment, or not for long. */
export class StillAtWork extends CountersignError {
  constructor(queue: string) {
    super(
      'CONFLICT',
      `A ${queue} job is still at work on it. Wait for that, or see \`countersign job list\`.`,
    );
  }
}

interface Order {
  project: ProjectEntity;
  sessions: readonly SessionEntity[];
  belongings: Belongings;
  refs: string[];
  memoryIds: string[];
}

/** Erases content from the database, and leaves each process the order to do the same on its disk. */
@Injectable()
export class Eraser {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly journal: Journal,
    private readonly invalidations: Invalidations,
    private readonly sessions: SessionsService,
    private readonly forgetting: ForgettingService,
    private readonly rows: Rows,
  ) {}

  /** Call it in a transaction that has the sessions' locks, and with their leases. */
  async erase({ project, sessions, belongings, refs, memoryIds }: Order): Promise<void> {
    const { ids, notableIds } = belongings;
    await this.removeJobs(belongings);
    for (const { id } of sessions)
      await this.sessions.withLock(id, (session) => this.sessions.update(session, tombstoneOf(session)));
    const chains = await this.database.query<{ kind: string; id: string; entryIds: string[] }>(ENTRIES, [
      ids,
    ]);
    for (const { entryIds, ...aggregate } of chains) await this.journal.erase(aggregate, entryIds);
    await this.forgetting.forgetAll(memoryIds);

    // Waits for whoever is reusing one of these passes, and lets no one begin to.
    await this.database.query('SELECT FROM validations WHERE id = ANY($1) FOR UPDATE', [ids]);
    await this.database.query(HAND_OVER, [ids]);
    await this.database.query(OF_CHUNKS, [ids]);
    await this.rows.delete(belongings);
    await this.database.query(`DELETE FROM process_reports WHERE ${mentions('key')}`, [notableIds]);
    const { id: projectId, repositoryId } = project;
    await this.database.query('DELETE FROM packs WHERE repository_id = $1 AND ref = ANY($2)', [
      repositoryId,
      refs,
    ]);
    const { id } = await insertRecord(this.database.repository(ErasureEntity), {
      repositoryId,
      projectId,
      erasedIds: notableIds,
      refs,
    });
    for (const kind of [ERASURES, 'question', 'run', 'notification'])
      await this.invalidations.publish({ kind, id, version: Date.now() });
  }

  /** A receipt that is still owed is made from the session's rows. With its project, the debt goes too. */
  private async removeJobs({ scope, notableIds }: Belongings): Promise<void> {
    const jobs = await this.database.query<{ id: string; queue: string; state: string; isHeld: boolean }>(
      `DELETE FROM pgboss.job WHERE ${mentions('data::text')}
       RETURNING id, name AS queue, state, name = ANY($2) AND EXISTS (SELECT FROM pause WHERE since <= started_on) AS "isHeld"`,
      [notableIds, this.jobs.pausableQueues()],
    );
    for (const { id, queue, state, isHeld } of jobs) {
      const isOwed = scope === 'session' && queue === 'receipt' && (state === 'created' || state === 'retry');
      if (isOwed || (state === 'active' && !isHeld)) throw new StillAtWork(queue);
      // One that was taken during a pause has not begun, and would wait for ever.
      if (state === 'active') await this.jobs.remove({ id, queue });
    }
  }
}
