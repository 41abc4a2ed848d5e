import { CountersignError, messageOf } from '@countersign/core';
import type { ForgeServer } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { ForgesService } from '../../base/forges/forges.service';
import { SettingsService } from '../../base/settings/settings.service';
import { Redaction } from '../../platform/redaction';
import type { AddForgeInput, ForgeTestModel } from './forge.model';

@Injectable()
export class ForgeSetup {
  constructor(
    private readonly redaction: Redaction,
    private readonly settings: SettingsService,
    private readonly forges: ForgesService,
  ) {}

  /** It stays in config.yml even when its token does not work yet: the variable may be set at the next start. */
  async add({ kind, url, tokenEnv }: AddForgeInput): Promise<ForgeTestModel> {
    const name = URL.parse(url)?.host;
    if (!name)
      throw new CountersignError(
        'BAD_INPUT',
        'Give the address of the forge’s home page, such as https://git.example.com.',
      );
    await this.settings.setForge(name, { kind, url, ...(tokenEnv && { tokenEnv }) });
    const server = (await this.forges.servers()).get(name);
    if (!server)
      throw new CountersignError('STALE', 'config.yml was changed meanwhile. Add the forge again.');
    return this.test(name, server);
  }

  async testAll(): Promise<ForgeTestModel[]> {
    return Promise.all([...(await this.forges.servers())].map(([name, server]) => this.test(name, server)));
  }

  private async test(name: string, server: ForgeServer): Promise<ForgeTestModel> {
    const outcome = await server.user().then(
      (user) => ({ ok: true, message: `Signed in as ${user}.` }),
      (error: unknown) => ({ ok: false, message: this.redaction.text(messageOf(error)) }),
    );
    return { name, url: server.settings.url, ...outcome };
  }
}
