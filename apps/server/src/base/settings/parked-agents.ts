import { Parking } from '@countersign/agents';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Journal } from '../../platform/journal/journal';

/** Ends a waiting agent's process when its turn or the server ends. */
@Injectable()
export class ParkedAgents implements OnModuleInit, OnModuleDestroy {
  readonly parking = new Parking();

  constructor(private readonly journal: Journal) {}

  onModuleInit(): void {
    this.journal.subscribe(['turn.finished'], (_, { data }) => {
      // The transaction does not wait for a process. If it fails, the turn goes on in a new one.
      void this.parking.release(data.turnId);
      return Promise.resolve();
    });
  }

  onModuleDestroy(): Promise<void> {
    return this.parking.releaseAll();
  }
}
