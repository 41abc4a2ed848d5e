import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { AsyncLocalStorage } from 'node:async_hooks';
import {
  DataSource,
  type EntityManager,
  type EntityTarget,
  type ObjectLiteral,
  type Repository,
} from 'typeorm';
import { Log } from '../log';
import { withFreshReads } from './batched-reads';

interface Transaction {
  manager: EntityManager;
  afterCommit: (() => Promise<void>)[];
  ended: boolean;
}

/** Whatever is called inside `transaction` joins it, so services compose without passing a manager around. */
@Injectable()
export class Database implements OnApplicationShutdown {
  private readonly storage = new AsyncLocalStorage<Transaction>();

  constructor(
    private readonly dataSource: DataSource,
    private readonly log: Log,
  ) {}

  get inTransaction(): boolean {
    return this.current !== undefined;
  }

  repository<Entity extends ObjectLiteral>(entity: EntityTarget<Entity>): Repository<Entity> {
    return this.manager.getRepository(entity);
  }

  /** The rows that the statement selects or returns. */
  async query<Row>(sql: string, parameters: unknown[] = []): Promise<Row[]> {
    const joined = this.manager.queryRunner;
    const runner = joined ?? this.dataSource.createQueryRunner();
    try {
      return (await runner.query(sql, parameters, true)).records as Row[];
    } finally {
      if (!joined) await runner.release();
    }
  }

  async transaction<T>(work: () => Promise<T>): Promise<T> {
    if (this.current) return work();
    const afterCommit: Transaction['afterCommit'] = [];
    const result = await this.dataSource.transaction(async (manager) => {
      const transaction = { manager, afterCommit, ended: false };
      try {
        return await this.storage.run(transaction, () => withFreshReads(work));
      } finally {
        transaction.ended = true;
      }
    });
    for (const effect of afterCommit) {
      await effect().catch((error: unknown) => {
        this.log.error('Work after a commit failed', error);
      });
    }
    return result;
  }

  /** Work that sees only what is committed, even when it is called inside a transaction. */
  outsideTransaction<T>(work: () => Promise<T>): Promise<T> {
    return this.storage.exit(work);
  }

  /** A crash can lose the effect, so what must happen also needs a job. */
  afterCommit(effect: () => Promise<void>): void {
    if (!this.current) throw new Error('afterCommit needs a transaction.');
    this.current.afterCommit.push(effect);
  }

  async onApplicationShutdown(): Promise<void> {
    await this.dataSource.destroy();
  }

  private get current(): Transaction | undefined {
    const transaction = this.storage.getStore();
    // A timer or promise that began in a transaction can outlive it.
    return transaction?.ended ? undefined : transaction;
  }

  private get manager(): EntityManager {
    return this.current?.manager ?? this.dataSource.manager;
  }
}
