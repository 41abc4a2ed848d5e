import { Injectable } from '@nestjs/common';
import { actAs, type Actor } from '../../../platform/auth/actor';
import { JournalReader } from '../../../platform/journal/journal-reader';
import type { Locked } from '../../../platform/journal/lock';
import type { WorkPackageEntity } from '../work-package.entity';
import { packageAggregate, WorkPackagesService } from '../work-packages.service';

const ORCHESTRATOR: Actor = { kind: 'system', name: 'Orchestrator' };

/** A package as it was read, without a lock. */
export interface Reading {
  workPackage: WorkPackageEntity;
  /** Which budget is used up. */
  exhausted: string | null;
  /** Makes a move under the package's lock. Throws `Superseded` if it has changed since it was read. */
  commit(move: (workPackage: Locked<WorkPackageEntity>) => Promise<unknown>): Promise<void>;
}

/** What a move was decided on no longer holds, so it is dropped and decided anew. */
export class Superseded extends Error {}

/** Deciding takes git's time, so it holds no lock. Every change extends the journal, which shows a lost race. */
@Injectable()
export class Readings {
  constructor(
    private readonly journal: JournalReader,
    private readonly packages: WorkPackagesService,
  ) {}

  async read(id: string): Promise<Reading> {
    const sequence = async (): Promise<number> => (await this.journal.head(packageAggregate(id))).sequence;
    const seen = await sequence();
    const workPackage = await this.packages.get(id);
    return {
      workPackage,
      exhausted: await this.packages.exhausted(workPackage),
      commit: (move) =>
        this.packages.withLock(id, async (present) => {
          if ((await sequence()) !== seen) throw new Superseded();
          await actAs(ORCHESTRATOR, () => move(present));
        }),
    };
  }
}
