import {
  CountersignError,
  DEBT_TRANSITIONS,
  statusInWords,
  titleOf,
  transition,
  type DebtStatus,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { IsNull, Not } from 'typeorm';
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
import { requireVersion, versionOf } from '../../../platform/versions';
import { OutcomesService } from '../outcomes.service';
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
    private readonly outcomes: OutcomesService,
  ) {}

  async get(id: string): Promise<DebtEntity> {
    const debt = await findByPrefix(this.database.repository(DebtEntity), id);
    return this.present(debt ?? notFound('debt', id, 'List them with `countersign debt list`.'));
  }

  async list({ filter, ...page }: DebtsArgs): Promise<Page<DebtEntity>> {
    const repository = this.database.repository(DebtEntity);
    const where = filter?.projectId ? { projectId: (await this.projects.get(filter.projectId)).id } : {};
    const query = repository.createQueryBuilder('debt').where(where);
    const statuses = filter?.status ?? [];
    if (statuses.length > 0) {
      const withChunk = await this.allPresent(await repository.findBy({ ...where, chunkId: Not(IsNull()) }));
      const ids = withChunk.filter(({ status }) => statuses.includes(status)).map(({ id }) => id);
      query.andWhere('(debt.chunk_id IS NULL AND debt.status = ANY(:statuses) OR debt.id = ANY(:ids))', {
        statuses,
        ids,
      });
    }
    const found = await readNewest(page, this.config.limits, query);
    return { ...found, nodes: await this.allPresent(found.nodes) };
  }

  /** The package's own, and what blocks its whole project. Oldest first. */
  async concerning({ id, projectId }: { id: string; projectId: string }): Promise<DebtEntity[]> {
    const debts = await this.database.repository(DebtEntity).find({
      where: [{ workPackageId: id }, { projectId, workPackageId: IsNull(), blocking: true }],
      order: { position: 'ASC' },
    });
    return (await this.allPresent(debts)).filter(
      ({ workPackageId, status }) => workPackageId === id || status === 'OPEN' || status === 'SCHEDULED',
    );
  }

  /** The items of a chunk's review that a person has ruled on. */
  async textsFoundIn(workPackageId: string, foundIn: string): Promise<string[]> {
    const debts = await this.database.repository(DebtEntity).findBy({ workPackageId, foundIn });
    return debts.map(({ text }) => text);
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

  update({ debtId, status, blocking, note, version }: UpdateDebtInput): Promise<DebtEntity> {
    if (status === 'SCHEDULED') {
      const message = 'A debt is scheduled by making a chunk of it. Use scheduleDebt.';
      throw new CountersignError('BAD_INPUT', message);
    }
    return this.withLock(debtId, (debt) => {
      requireVersion('The debt', versionOfDebt(debt), version);
      return this.moveTo(debt, status ?? debt.status, {
        ...(status && { chunkId: null }),
        blocking: blocking ?? debt.blocking,
        note: this.redaction.optionalText(note) ?? debt.note,
      });
    });
  }

  schedule(id: string, chunkId: string): Promise<DebtEntity> {
    return this.withLock(id, (debt) => {
      transition(DEBT_TRANSITIONS, 'The debt', debt.status, 'SCHEDULED');
      return this.moveTo(debt, 'SCHEDULED', { chunkId });
    });
  }

  /** For when its chunk or that chunk's package has ended: tells those who wait, if its status is now another. */
  async settle(id: string): Promise<void> {
    await this.withLock(id, async (debt) => {
      if (!(await this.database.repository(DebtEntity).existsBy({ id, status: debt.status })))
        await this.moveTo(debt, debt.status);
    });
  }

  private async present(debt: DebtEntity): Promise<DebtEntity> {
    return debt.chunkId === null
      ? debt
      : Object.assign(debt, { status: await this.outcomes.ofDebt(debt.chunkId) });
  }

  private async allPresent(debts: readonly DebtEntity[]): Promise<DebtEntity[]> {
    const present = [];
    for (const debt of debts) present.push(await this.present(debt));
    return present;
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

export function versionOfDebt({ status, blocking, note, chunkId }: DebtEntity): string {
  return versionOf(status, blocking, note ?? null, chunkId ?? null);
}
