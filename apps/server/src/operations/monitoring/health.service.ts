import { messageOf, shortId } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { ExternalTools } from '../../agents/tools/mcp/external-tools';
import { SettingsService } from '../../base/settings/settings.service';
import { ForgeWatcher } from '../../outside/forges/forge-watcher';
import { Outbox } from '../../outside/notifications/outbox';
import { ServicesService } from '../../outside/services/services.service';
import { TelegramBridge } from '../../outside/telegram/telegram-bridge';
import { CHANNEL } from '../../outside/telegram/telegram-users.service';
import { Database } from '../../platform/database/database';
import { Redaction } from '../../platform/redaction';
import { Membership } from '../../platform/team/membership';
import type { Health } from './monitor.model';

type Finding = Omit<Health, 'kind'>;

/** Reports what is known already. It starts no program and calls no other host. */
@Injectable()
export class HealthService {
  constructor(
    private readonly database: Database,
    private readonly redaction: Redaction,
    private readonly settings: SettingsService,
    private readonly outbox: Outbox,
    private readonly bridge: TelegramBridge,
    private readonly mcp: ExternalTools,
    private readonly membership: Membership,
    private readonly services: ServicesService,
    private readonly forges: ForgeWatcher,
  ) {}

  async all(): Promise<Health[]> {
    const parts = Object.entries({
      Database: this.ofDatabase(),
      Process: this.ofProcesses(),
      Bridge: this.ofBridge(),
      Forge: this.ofForges(),
      Agent: this.ofAgents(),
      'MCP server': this.ofMcpServers(),
      'Dev server': this.ofDevServers(),
    }).map(async ([kind, pending]) => {
      const findings = await pending.catch((error: unknown): Finding[] => [
        { name: kind, status: 'FAILING', detail: messageOf(error) },
      ]);
      return findings.map((finding) => ({ kind, ...finding }));
    });
    return this.redaction.json((await Promise.all(parts)).flat());
  }

  private ofDatabase(): Promise<Finding[]> {
    return this.database.query(
      `SELECT 'PostgreSQL' AS name, 'WORKING' AS status, format('Version %s, holding %s.',
        split_part(current_setting('server_version'), ' ', 1), pg_size_pretty(pg_database_size(current_database()))) AS detail`,
    );
  }

  private async ofProcesses(): Promise<Finding[]> {
    return (await this.membership.members()).map(({ id, host, role, version, draining, silent }): Finding => {
      const name = `${host} (${shortId(id)})`;
      if (silent)
        return { name, status: 'FAILING', detail: `This ${role} has gone silent. Others take its work.` };
      if (draining) return { name, status: 'IDLE', detail: `This ${role} is finishing its work, to stop.` };
      return { name, status: 'WORKING', detail: `A ${role}, of version ${version}.` };
    });
  }

  private async ofDevServers(): Promise<Finding[]> {
    return (await this.services.all()).map((service): Finding => {
      const { state, port, host, error } = service;
      const name = `${service.name} of session ${shortId(service.sessionId)}`;
      if (state === 'FAILED') return { name, status: 'FAILING', detail: error ?? 'It failed.' };
      if (state === 'STARTING') return { name, status: 'IDLE', detail: 'It is starting.' };
      return { name, status: 'WORKING', detail: `It is ready on port ${port} of ${host}.` };
    });
  }

  private ofForges(): Promise<Finding[]> {
    const findings = [...this.forges.problems].map(([name, problem]): Finding =>
      problem === null
        ? { name, status: 'WORKING', detail: 'It answers.' }
        : { name, status: 'FAILING', detail: problem },
    );
    return Promise.resolve(findings);
  }

  private async ofBridge(): Promise<Finding[]> {
    const name = 'Telegram';
    const { state, botName, error, users } = await this.bridge.status();
    if (error !== null) return [{ name, status: 'FAILING', detail: error }];
    const unsent = (await this.outbox.backlog()).find((one) => one.channel === CHANNEL && one.error !== null);
    if (unsent)
      return [
        {
          name,
          status: 'FAILING',
          detail: `Messages wait for user ${unsent.recipient}: ${unsent.error ?? ''}`,
        },
      ];
    const [refused] = await this.outbox.refusals(
      CHANNEL,
      users.map(({ id }) => id),
    );
    if (refused) {
      const remedy = /blocked/.test(refused.error) ? ' They must unblock the bot, or be unpaired.' : '';
      return [
        {
          name,
          status: 'FAILING',
          detail: `User ${refused.recipient} did not get the last message: ${refused.error}${remedy}`,
        },
      ];
    }
    if (state === 'POLLING')
      return [{ name, status: 'WORKING', detail: `Connected as ${botName ?? 'a bot'}.` }];
    return [{ name, status: 'IDLE', detail: state === 'OFF' ? 'It is off.' : 'It is not receiving.' }];
  }

  private async ofAgents(): Promise<Finding[]> {
    const { models, agents } = (await this.settings.read()).settings;
    const names = Object.keys({ ...models, ...agents });
    // A call can fail while its turn waits, or goes on with another agent.
    const latest = await this.database.query<{ name: string; what: 'turn' | 'call'; failure: string | null }>(
      `SELECT name, what, failure FROM unnest($1::text[]) name, LATERAL (
         (SELECT 'turn' AS what, ended_at AS at, failure->>'message' AS failure FROM turns
          WHERE agent = name AND status IN ('SUCCEEDED', 'FAILED') ORDER BY ended_at DESC LIMIT 1)
         UNION ALL
         (SELECT 'call', created_at, failure FROM agent_calls WHERE agent = name ORDER BY created_at DESC, position DESC LIMIT 1)
         ORDER BY at DESC, what DESC LIMIT 1
       ) last`,
      [names],
    );
    return names.map((name): Finding => {
      const last = latest.find((one) => one.name === name);
      if (!last) return { name, status: 'IDLE', detail: 'It has had no turn yet.' };
      return last.failure === null
        ? { name, status: 'WORKING', detail: `Its last ${last.what} succeeded.` }
        : { name, status: 'FAILING', detail: `Its last ${last.what} failed: ${last.failure}` };
    });
  }

  private async ofMcpServers(): Promise<Finding[]> {
    return (await this.mcp.states(false)).map(({ name, status, error }): Finding => {
      if (status === 'IDLE') return { name, status, detail: 'It starts when it is needed.' };
      if (status === 'READY') return { name, status: 'WORKING', detail: 'It is connected.' };
      return { name, status: 'FAILING', detail: error ?? 'It did not start.' };
    });
  }
}
