import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import path from 'node:path';
import type { Offers } from '@countersign/agents';
import { Injectable } from '@nestjs/common';
import { ProjectsService } from '../../base/projects/projects.service';
import { SandboxService } from '../../base/sandbox/sandbox.service';
import { AgentsService } from '../../base/settings/agents.service';
import { SettingsService } from '../../base/settings/settings.service';
import { Memo } from '../../platform/memo';
import { Redaction } from '../../platform/redaction';
import { ServerConfig } from '../../platform/server-config';

const HOUR_MS = 3_600_000;

/** The models and efforts that an agent takes. Asking starts its program, so the answer serves for the hour. */
@Injectable()
export class AgentOffers {
  private readonly known = new Memo<Offers>(50);

  constructor(
    private readonly config: ServerConfig,
    private readonly redaction: Redaction,
    private readonly settings: SettingsService,
    private readonly projects: ProjectsService,
    private readonly sandbox: SandboxService,
    private readonly agents: AgentsService,
  ) {}

  async of(name: string, model: string | null, projectId: string): Promise<Offers> {
    const { version } = await this.settings.read();
    return this.known.get(`${version} ${Math.floor(Date.now() / HOUR_MS)} ${name} ${model ?? ''}`, () =>
      this.ask(name, model, projectId),
    );
  }

  private async ask(name: string, model: string | null, projectId: string): Promise<Offers> {
    const project = await this.projects.get(projectId);
    const scratch = this.config.dataFolder.path('scratch');
    await mkdir(scratch, { recursive: true });
    const directory = await mkdtemp(path.join(scratch, 'offers-'));
    try {
      const offers = await this.agents.offers(name, model, directory, {
        sandbox: () => this.sandbox.for({ project, directory }),
      });
      return this.redaction.json(offers);
    } finally {
      await rm(directory, { recursive: true, force: true });
    }
  }
}
