import { listOf, shortId } from '@countersign/core';
import { MachineFault } from '@countersign/workspace';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { IsNull } from 'typeorm';
import { z } from 'zod';
import { currentActor } from '../../platform/auth/actor';
import { requireRole } from '../../platform/auth/needs';
import { Database } from '../../platform/database/database';
import { findByPrefix, notFound } from '../../platform/database/find-by-prefix';
import { insertRecord } from '../../platform/database/record.entity';
import { INSTALLATION, Journal } from '../../platform/journal/journal';
import type { Lock } from '../../platform/journal/lock';
import { AnswersService } from '../questions/answers.service';
import type { QuestionEntity } from '../questions/question.entity';
import { QuestionsService } from '../questions/questions.service';
import { type GrantKind, SandboxGrantEntity } from './sandbox-grant.entity';

const wishesSchema = z.array(
  z.object({
    projectId: z.string().nullable(),
    kind: z.enum(['VARIABLE', 'PATH', 'NO_SANDBOX']),
    subject: z.string(),
  }),
);

/** Something that no repository's file can give itself. */
export type Wish = z.output<typeof wishesSchema>[number];

const TITLES: Record<GrantKind, (subject: string) => string> = {
  VARIABLE: (name) => `read the server's variable ${name}`,
  PATH: (folder) => `read the folder ${folder}`,
  NO_SANDBOX: (machine) => `run without a sandbox on ${machine}`,
};

export function titleOfWish({ kind, subject }: Wish): string {
  return TITLES[kind](subject);
}

/** What admins have allowed beyond the sandbox. Each is asked once, in the inbox, and stays on record. */
@Injectable()
export class SandboxGrantsService implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly questions: QuestionsService,
    private readonly answers: AnswersService,
  ) {}

  onModuleInit(): void {
    this.answers.handle('sandbox_grant', {
      apply: async (question) => {
        requireRole(currentActor(), 'ADMIN');
        if (question.answer === 'allow') await this.add(question.lock, wishesOf(question));
      },
    });
  }

  list(): Promise<SandboxGrantEntity[]> {
    return this.database.repository(SandboxGrantEntity).find({ order: { position: 'ASC' } });
  }

  async missing(wishes: readonly Wish[]): Promise<Wish[]> {
    const grants = this.database.repository(SandboxGrantEntity);
    const missing = [];
    for (const wish of wishes)
      if (!(await grants.existsBy({ ...wish, projectId: wish.projectId ?? IsNull() }))) missing.push(wish);
    return missing;
  }

  /** Asks an admin for what has not been granted, and throws until it is. `who` is the subject of the question. */
  async require(wishes: readonly Wish[], who: string, details: string): Promise<void> {
    if ((await this.missing(wishes)).length === 0) return;
    const question = await this.journal.withLock(INSTALLATION, async (lock) => {
      const missing = await this.missing(wishes);
      const subject = JSON.stringify(missing);
      const open = (await this.questions.open(lock, 'sandbox_grant')).find((one) => one.subject === subject);
      if (open || missing.length === 0) return open;
      const text = `May ${who} ${listOf(missing.map(titleOfWish), 20)}?`;
      return this.questions.ask(lock, {
        sessionId: null,
        topic: 'sandbox_grant',
        subject,
        text,
        details,
        options: ['allow', 'deny'],
      });
    });
    if (!question) return;
    throw new MachineFault(
      `${details} An admin decides once: ${question.text} Answer in the inbox, or with \`countersign question answer ${shortId(question.id)} allow\`.`,
    );
  }

  grant(wishes: readonly Wish[]): Promise<SandboxGrantEntity[]> {
    return this.journal.withLock(INSTALLATION, (lock) => this.add(lock, wishes));
  }

  revoke(id: string): Promise<SandboxGrantEntity> {
    const grants = this.database.repository(SandboxGrantEntity);
    return this.journal.withLock(INSTALLATION, async (lock) => {
      const grant =
        (await findByPrefix(grants, id)) ??
        notFound('grant', id, 'List them with `countersign sandbox show`.');
      await grants.delete({ id: grant.id });
      const { projectId, kind, subject } = grant;
      const summary = `Commands may no longer ${titleOfWish(grant)}.`;
      await this.journal.record(lock, {
        type: 'sandbox.revoked',
        summary,
        data: { projectId, kind, subject },
      });
      return grant;
    });
  }

  private async add(lock: Lock, wishes: readonly Wish[]): Promise<SandboxGrantEntity[]> {
    const added = [];
    for (const wish of await this.missing(wishes)) {
      const values = { ...wish, grantedBy: currentActor().name };
      added.push(await insertRecord(this.database.repository(SandboxGrantEntity), values));
      await this.journal.record(lock, {
        type: 'sandbox.granted',
        summary: `Commands may ${titleOfWish(wish)}.`,
        data: wish,
      });
    }
    for (const question of await this.questions.openUnder(lock, 'sandbox_grant')) {
      if ((await this.missing(wishesOf(question))).length === 0)
        await this.questions.withdraw(question, 'It has been granted.');
    }
    return added;
  }
}

function wishesOf({ subject }: QuestionEntity): Wish[] {
  return wishesSchema.parse(JSON.parse(subject));
}
