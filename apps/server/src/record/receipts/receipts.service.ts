import { type ReceiptStatement, statementFor } from '@countersign/core';
import { type Remote, sealEnvelope, signingKey } from '@countersign/workspace';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { ProjectsService } from '../../base/projects/projects.service';
import { RulesService } from '../../base/projects/rules.service';
import { StoresService } from '../../base/projects/stores.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { sessionAggregate, SessionsService } from '../../base/sessions/sessions.service';
import { VerdictsService } from '../../change/evidence/verdicts.service';
import { Jobs, type Queue } from '../../platform/jobs/jobs';
import { JournalReader } from '../../platform/journal/journal-reader';
import { Log } from '../../platform/log';
import { ServerConfig } from '../../platform/server-config';
import { Leases } from '../../platform/team/leases';
import { ProvenanceService } from '../provenance/provenance.service';

type OnForge = Pick<ReceiptStatement['predicate'], 'proposed' | 'pullRequest'>;

const RECEIPT_QUEUE: Queue<{ sessionId: string; commit: string }> = { name: 'receipt' };

@Injectable()
export class ReceiptsService implements OnModuleInit {
  constructor(
    private readonly config: ServerConfig,
    private readonly log: Log,
    private readonly jobs: Jobs,
    private readonly journal: JournalReader,
    private readonly projects: ProjectsService,
    private readonly rules: RulesService,
    private readonly sessions: SessionsService,
    private readonly provenance: ProvenanceService,
    private readonly evidence: VerdictsService,
    private readonly leases: Leases,
    private readonly stores: StoresService,
  ) {}

  onModuleInit(): void {
    this.jobs.handle(RECEIPT_QUEUE, 1, ({ sessionId, commit }) => this.write(sessionId, commit));
  }

  /** The branch has moved by now, so a failure only delays the receipt. */
  issue(sessionId: string, commit: string): Promise<void> {
    return this.write(sessionId, commit).catch((error: unknown) => {
      this.log.error('A receipt could not be written, and will be tried again', error);
      return this.jobs.enqueue(RECEIPT_QUEUE, { sessionId, commit });
    });
  }

  /** Merges the remote's receipts with ours and pushes them, with a new one where `signed` names a commit of the session's tree. */
  async share(session: SessionEntity, remote: Remote, signed?: OnForge & { commit: string }): Promise<void> {
    const { repositoryId } = await this.projects.get(session.projectId);
    const { commit, ...onForge } = signed ?? {};
    const added =
      commit === undefined ? undefined : { commit, envelope: await this.seal(session, commit, onForge) };
    await this.leases.run(`receipts ${repositoryId}`, () => remote.shareReceipts(added));
  }

  /** The DSSE envelope, as the repository holds it. */
  async read({ projectId, landedCommit }: SessionEntity): Promise<string | null> {
    if (landedCommit === null) return null;
    const repository = await this.stores.repository(await this.projects.get(projectId));
    return (await repository.receipts()).read(landedCommit);
  }

  private async write(sessionId: string, commit: string): Promise<void> {
    const session = await this.sessions.get(sessionId);
    const project = await this.projects.get(session.projectId);
    const envelope = await this.seal(session, commit, {});
    const repository = await this.stores.repository(project);
    await this.leases.run(`receipts ${project.repositoryId}`, () =>
      repository.writeReceipt(commit, envelope),
    );
  }

  private async seal(session: SessionEntity, commit: string, onForge: OnForge): Promise<string> {
    const { id: sessionId } = session;
    const project = await this.projects.get(session.projectId);
    // The rules from before the landing, so that a session cannot opt its own prompt in.
    const { config } = await this.rules.at(project, session.baseCommit);
    const { checks, verdicts, waivers, approver, agents } = await this.provenance.of(session);
    const { sequence, hash } = await this.journal.head(sessionAggregate(sessionId));
    const statement = statementFor(
      session.targetBranch,
      { commit, tree: session.tree },
      {
        sessionId,
        baseCommit: session.baseCommit,
        checks,
        verdicts,
        waivers,
        evidence: await this.evidence.forReceipt(session),
        approver: approver ?? '',
        agents,
        journal: { sequence, hash },
        ...onForge,
        ...(config.receipts.prompt && { prompt: session.prompt }),
      },
    );
    return sealEnvelope(statement, await signingKey(this.config.dataFolder));
  }
}
