import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { hasEnded } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { ProjectsService } from '../../base/projects/projects.service';
import { NotesService } from '../../base/sessions/notes.service';
import { SESSION_ENDED, sessionAggregate, SessionsService } from '../../base/sessions/sessions.service';
import { Database } from '../../platform/database/database';
import { Jobs, type Queue } from '../../platform/jobs/jobs';
import { Journal } from '../../platform/journal/journal';
import { JournalReader } from '../../platform/journal/journal-reader';
import { KeyedMutex } from '../../platform/keyed-mutex';
import { ServerConfig } from '../../platform/server-config';
import { ChangesService } from '../checkpoints/changes.service';
import { CheckpointsService } from '../checkpoints/checkpoints.service';
import { DiffsService } from '../diffs/diffs.service';
import { ReviewsService } from '../review/reviews.service';
import { OutputService } from '../validations/output.service';
import { ValidationsService } from '../validations/validations.service';
import { NarrativeService } from './narrative.service';

const SESSION_LOG_QUEUE: Queue<{ sessionId: string }> = { name: 'session-log' };

/** Projects each ended session into one JSON file, in the API's field names. */
@Injectable()
export class SessionLogJob implements OnModuleInit {
  private readonly files = new KeyedMutex();

  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly journal: Journal,
    private readonly journalReader: JournalReader,
    private readonly projects: ProjectsService,
    private readonly sessions: SessionsService,
    private readonly notes: NotesService,
    private readonly checkpoints: CheckpointsService,
    private readonly changes: ChangesService,
    private readonly diffs: DiffsService,
    private readonly validations: ValidationsService,
    private readonly output: OutputService,
    private readonly reviews: ReviewsService,
    private readonly narrative: NarrativeService,
  ) {}

  onModuleInit(): void {
    this.jobs.handle(SESSION_LOG_QUEUE, 1, ({ sessionId }) => this.write(sessionId));
    const events = [
      ...SESSION_ENDED,
      'session.reverted',
      'session.exported',
      'note.added',
      'plan_step.added',
      'journal.erased',
    ] as const;
    this.journal.subscribe(events, async ({ kind, id }) => {
      if (kind !== 'session' || !(await this.isLogged(id))) return;
      // The caller finds the file when its request returns. The job is for a crash in between.
      this.database.afterCommit(() => this.write(id));
      await this.jobs.enqueue(SESSION_LOG_QUEUE, { sessionId: id });
    });
  }

  private write(id: string): Promise<void> {
    const file = this.config.dataFolder.path('logs', 'change-sessions', `${id}.json`);
    return this.files.run(id, async () => {
      if (!(await this.isLogged(id))) return;
      await mkdir(path.dirname(file), { recursive: true });
      await writeFile(`${file}.new`, `${JSON.stringify(await this.log(id), null, 2)}\n`, { flush: true });
      await rename(`${file}.new`, file);
      // It may have been deleted since it was read.
      if (!(await this.isLogged(id))) await rm(file, { force: true });
    });
  }

  private async isLogged(id: string): Promise<boolean> {
    const session = await this.sessions.find(id);
    return session?.deletedAt === null && hasEnded(session.status);
  }

  private async log(id: string): Promise<object> {
    const session = await this.sessions.get(id);
    const validations = [];
    for (const validation of await this.validations.list(id)) {
      validations.push({
        ...pick(
          validation,
          'id',
          'kind',
          'check',
          'command',
          'tree',
          'status',
          'exitCode',
          'durationMs',
          'error',
          'finishedAt',
        ),
        stdout: await this.output.text(validation, 'stdout'),
        stderr: await this.output.text(validation, 'stderr'),
      });
    }
    return {
      formatVersion: 1,
      ...pick(
        session,
        'id',
        'prompt',
        'description',
        'changeType',
        'metadata',
        'status',
        'startedBy',
        'summary',
      ),
      ...pick(
        session,
        'targetBranch',
        'baseCommit',
        'tree',
        'landedCommit',
        'branch',
        'createdAt',
        'endedAt',
      ),
      narrative: await this.narrative.of(session),
      project: pick(await this.projects.get(session.projectId), 'id', 'name', 'path'),
      planSteps: (await this.notes.planSteps(id)).map((step) => pick(step, 'title', 'details', 'createdAt')),
      notes: (await this.notes.notes(id)).map((note) =>
        pick(note, 'level', 'message', 'author', 'createdAt'),
      ),
      files: (await this.diffs.of(session)).files,
      changeBatches: (await this.changes.list(id)).map((batch) =>
        pick(batch, 'description', 'changes', 'checkpointId', 'error', 'createdAt'),
      ),
      checkpoints: (await this.checkpoints.list(id)).map((checkpoint) =>
        pick(checkpoint, 'id', 'number', 'kind', 'description', 'commit', 'tree', 'createdAt'),
      ),
      validations,
      reviews: (await this.reviews.list(session)).map((review) =>
        pick(
          review,
          'decision',
          'reviewer',
          'tree',
          'baseCommit',
          'waived',
          'reason',
          'carried',
          'createdAt',
        ),
      ),
      timeline: await this.journalReader.all(sessionAggregate(id)),
    };
  }
}

/** The format names its fields, so that a new column does not leak into it. */
function pick<T, Key extends keyof T>(source: T, ...keys: Key[]): Pick<T, Key> {
  return Object.fromEntries(keys.map((key) => [key, source[key]])) as Pick<T, Key>;
}
