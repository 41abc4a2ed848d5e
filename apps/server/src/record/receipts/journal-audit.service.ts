import type { KeyObject } from 'node:crypto';
import { messageOf, shortId } from '@countersign/core';
import { openEnvelope, ownPublicKey } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { ProjectsService } from '../../base/projects/projects.service';
import { StoresService } from '../../base/projects/stores.service';
import { sessionAggregate } from '../../base/sessions/sessions.service';
import { JournalReader } from '../../platform/journal/journal-reader';
import { ServerConfig } from '../../platform/server-config';
import type { JournalAudit } from './journal-audit.model';

/** A chain alone cannot show that it was cut short or rewritten whole. A receipt, signed and kept elsewhere, can. */
@Injectable()
export class JournalAuditService {
  constructor(
    private readonly config: ServerConfig,
    private readonly journal: JournalReader,
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
  ) {}

  async audit(): Promise<JournalAudit> {
    const aggregates = await this.journal.aggregates();
    const audit: JournalAudit = { chains: aggregates.length, receipts: 0, faults: [] };
    for (const aggregate of aggregates) {
      const faults = await this.journal.faults(aggregate);
      audit.faults.push(...faults.map((fault) => `${aggregate.kind} ${shortId(aggregate.id)}: ${fault}`));
    }
    const key = await ownPublicKey(this.config.dataFolder);
    const repositories = new Map(
      (await this.projects.list()).map((project) => [project.repositoryId, project]),
    );
    for (const project of repositories.values()) {
      try {
        if (key) await this.compareReceipts(project, key, audit);
      } catch (error) {
        audit.faults.push(`The receipts in ${project.root} cannot be read: ${messageOf(error)}`);
      }
    }
    return audit;
  }

  private async compareReceipts(project: ProjectEntity, key: KeyObject, audit: JournalAudit): Promise<void> {
    const notes = await (await this.stores.repository(project)).receipts();
    for (const commit of await notes.list()) {
      // Those that another installation signed are about another journal.
      const statement = openEnvelope((await notes.read(commit)) ?? '', [key]);
      if (!statement) continue;
      audit.receipts += 1;
      const { sessionId, journal } = statement.predicate;
      const hash = await this.journal.hashAt(sessionAggregate(sessionId), journal.sequence);
      if (hash === journal.hash) continue;
      const fate =
        hash === null ? 'is gone: the chain was truncated or removed' : 'differs: the chain was rewritten';
      audit.faults.push(
        `session ${shortId(sessionId)}: Entry ${journal.sequence}, which the receipt of ${commit.slice(0, 8)} names, ${fate}.`,
      );
    }
  }
}
