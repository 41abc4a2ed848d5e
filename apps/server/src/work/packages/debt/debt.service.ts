import {
  CountersignError,
  DEBT_TRANSITIONS,
  statusInWords,
  titleOf,
  transition,
  type DebtStatus,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { In, IsNull } from 'typeorm';
import { ProjectsService } from '../../../base/projects/projects.service';
import { currentActor } from '../../../platform/auth/actor';
import { Database } from '../../../platform/database/database';
import { findByPrefix, notFound } from '../../../platform/database/find-by-prefix';
import { insertRecord, updateRecord } from '../../../platform/database/record.entity';
import { readNewest, type Page } from '../../../platform/graphql/paging';
import { requireText } from '../../../platform/input';
import type { EventType } from '../../../platform/journal/events';
import { Journal } from '../../../platform/journal/journal';
import { Redaction } from '../../../platform/redaction';
import { ServerConfig } from '../../../platform/server-config';
import { DebtEntity } from './debt.entity';
import type { DebtsArgs, RegisterDebtInput, UpdateDebtInput } from './debt.model';

export const DEBT_EVENTS = ['debt.registered', 'debt.changed'] as const;

type NewDebt = RegisterDebtInput & Partial<Pick<DebtEntity, 'workPackageId' | 'foundIn' | 'status' | 'note'>>;

/** The registry of what is carried forward. */
@Injectable()
export class DebtService {
  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly redaction: Redaction,
    private readonly projects: ProjectsService,
  ) {}

  async get(id: string): Promise<DebtEntity> {
    const debt = await findByPrefix(this.database.repository(DebtEntity), id);
    return debt ?? notFound('debt', id, 'List them with `countersign debt list`.');
  }

  async list({ filter, ...page }: DebtsArgs): Promise<Page<DebtEntity>> {
    const query = this.database.repository(DebtEntity).createQueryBuilder('debt');
    if (filter?.projectId) query.andWhere({ projectId: (await this.projects.get(filter.projectId)).id });
    if (filter?.status?.length) query.andWhere({ status: In(filter.status) });
    return readNewest(page, this.config.limits, query);
  }

  /** The package's own, and what blocks its whole project. Oldest first. */
  concerning({ id, projectId }: { id: string; projectId: string }): Promise<DebtEntity[]> {
    return this.database.repository(DebtEntity).find({
      where: [
        { workPackageId: id },
        { projectId, workPackageId: IsNull(), blocking: true, status: In(['OPEN', 'SCHEDULED']) },
      ],
      order: { position: 'ASC' },
    });
  }

  async register({ projectId, text, ...values }: NewDebt): Promise<DebtEntity> {
    const debt = {
      ...values,
      projectId: (await this.projects.get(projectId)).id,
      text: this.redaction.text(requireText(text, 'text', 'Say what is carried forward.')).trim(),
      status: values.status ?? 'OPEN',
      registeredBy: currentActor().name,
    };
    return this.database.transaction(async () =>
      this.announce(await insertRecord(this.database.repository(DebtEntity), debt), 'debt.registered'),
    );
  }

  update({ debtId, status, blocking, note }: UpdateDebtInput): Promise<DebtEntity> {
    if (status === 'SCHEDULED') {
      const message = 'A debt is scheduled by making a chunk of it. Use scheduleDebt.';
      throw new CountersignError('BAD_INPUT', message);
    }
    return this.withLock(debtId, (debt) =>
      this.moveTo(debt, status ?? debt.status, {
        blocking: blocking ?? debt.blocking,
        note: this.redaction.optionalText(note) ?? debt.note,
      }),
    );
  }

  schedule(id: string): Promise<DebtEntity> {
    return this.withLock(id, (debt) => {
      transition(DEBT_TRANSITIONS, 'The debt', debt.status, 'SCHEDULED');
      return this.moveTo(debt, 'SCHEDULED');
    });
  }

  /** For when its chunk has closed. What a person has ruled meanwhile stands. */
  settle(id: string, status: 'RESOLVED' | 'OPEN'): Promise<DebtEntity> {
    return this.withLock(id, async (debt) =>
      debt.status === 'SCHEDULED' ? this.moveTo(debt, status) : debt,
    );
  }

  private async withLock<T>(id: string, work: (debt: DebtEntity) => Promise<T>): Promise<T> {
    const fullId = (await this.get(id)).id;
    return this.journal.withLock({ kind: 'debt', id: fullId }, async () => work(await this.get(fullId)));
  }

  private async moveTo(
    debt: DebtEntity,
    to: DebtStatus,
    changes: Partial<DebtEntity> = {},
  ): Promise<DebtEntity> {
    const status = to === debt.status ? to : transition(DEBT_TRANSITIONS, 'The debt', debt.status, to);
    await updateRecord(this.database.repository(DebtEntity), debt, { ...changes, status });
    return this.announce(debt, 'debt.changed');
  }

  private async announce(debt: DebtEntity, type: EventType<'debt'>): Promise<DebtEntity> {
    const { id, projectId, workPackageId, text, status, blocking, note } = debt;
    await this.journal.record(
      { kind: 'debt', id },
      {
        type,
        summary: `${blocking ? 'Blocking debt' : 'Debt'}, ${statusInWords(status)}: ${titleOf(text)}`,
        data: { projectId, workPackageId, text, status, blocking, note },
      },
    );
    return debt;
  }
}
