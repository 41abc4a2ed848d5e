import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '@countersign/core';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Mutex } from 'async-mutex';
import type { Bot } from 'grammy';
import pg from 'pg';
import { SettingsService } from '../../base/settings/settings.service';
import { Database } from '../../platform/database/database';
import { Jobs } from '../../platform/jobs/jobs';
import { Journal } from '../../platform/journal/journal';
import { Invalidations } from '../../platform/live/invalidations';
import { Log } from '../../platform/log';
import { Redaction } from '../../platform/redaction';
import { ServerConfig } from '../../platform/server-config';
import { Peers, type Topic } from '../../platform/team/peers';
import { BotHandlers } from './bot-handlers';
import { apiFault, createBot } from './create-bot';
import { TELEGRAM, TelegramUsersService } from './telegram-users.service';
import type { BridgeState, TelegramStatus } from './telegram.model';

const POLLER_LOCK = 0x74656c65;
const POLL_SECONDS = 30;
const WAIT_CODES = [409, 429];
const SWITCH_WITHIN_MS = 10_000;
const STANDBY_MS = 2000;
const LONGEST_WAIT_MS = 60_000;
const HAS_WEBHOOK =
  "The bot has a webhook, so Telegram lets no one poll it. Remove that with the Bot API's deleteWebhook, or give Countersign a bot of its own. Then restart the bridge in the settings.";

interface Standing extends Omit<TelegramStatus, 'users'> {
  /** The last restart that the process carried out. What it reported before that says nothing of the outcome. */
  restartId: string | null;
}

/** Its messages are `stop`, or the id of a restart. */
const BRIDGE: Topic<Standing> = { name: 'telegram' };

/** grammY types its signal as a polyfill's, and takes a real one. */
type BotSignal = Parameters<Bot['init']>[0];

/** Receives by long polling. Telegram allows one poller for a bot, so the processes take turns by a database lock. */
@Injectable()
export class TelegramBridge implements OnModuleInit, OnModuleDestroy {
  private readonly switching = new Mutex();
  private running: { stop: AbortController; ended: Promise<void> } | null = null;
  private standing: Standing = { state: 'OFF', botName: null, error: null, restartId: null };
  private restartId: string | null = null;
  private failures = 0;

  constructor(
    private readonly config: ServerConfig,
    private readonly log: Log,
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly journal: Journal,
    private readonly invalidations: Invalidations,
    private readonly peers: Peers,
    private readonly redaction: Redaction,
    private readonly settings: SettingsService,
    private readonly users: TelegramUsersService,
    private readonly handlers: BotHandlers,
  ) {}

  onModuleInit(): void {
    this.jobs.onStart(() => this.restartHere());
    this.peers.listen(BRIDGE, (order) => (order === 'stop' ? this.stopHere() : this.restartHere(order)));
    this.journal.subscribe(['settings.changed'], () => {
      // Not awaited: saving holds the settings, which a restart reads.
      this.database.afterCommit(() => Promise.resolve(void this.restartHere()));
      return Promise.resolve();
    });
  }

  onModuleDestroy(): Promise<void> {
    return this.stopHere();
  }

  async status(): Promise<TelegramStatus> {
    return { ...this.foremost(await this.peers.reports(BRIDGE)), users: await this.users.list() };
  }

  /** In every process. Also starts it, with the settings as they are now. */
  async restart(): Promise<void> {
    const id = randomUUID();
    await this.restartHere(id);
    await this.peers.tell(BRIDGE, id);
    await this.briefly(async () => {
      const others = await this.peers.reports(BRIDGE);
      return others.every(({ restartId }) => restartId === id) && this.foremost(others).state !== 'STANDBY';
    });
  }

  /** In every process, or one that stands by would take over. */
  async stop(): Promise<void> {
    await this.peers.tell(BRIDGE, 'stop');
    await this.stopHere();
    await this.briefly(async () =>
      (await this.peers.reports(BRIDGE)).every(({ state }) => state === 'STOPPED' || state === 'OFF'),
    );
  }

  /** That of the process which receives, or else of one that fails to. */
  private foremost(others: Standing[]): Standing {
    const all = [this.standing, ...others];
    const standing =
      all.find(({ state }) => state === 'POLLING') ?? all.find(({ state }) => state === 'FAILING');
    return standing ?? this.standing;
  }

  /** Waits for a switch to take effect. When it does not, the status says so. */
  private async briefly(isDone: () => Promise<boolean>): Promise<void> {
    const deadline = AbortSignal.timeout(SWITCH_WITHIN_MS);
    await this.invalidations
      .until(TELEGRAM, async () => (await isDone()) || null, deadline)
      .catch(() => null);
  }

  private restartHere(id?: string): Promise<void> {
    return this.switching.runExclusive(async () => {
      await this.halt();
      if (id) this.restartId = id;
      if (!(await this.settings.read()).settings.telegram) return this.become('OFF');
      const stop = new AbortController();
      this.running = { stop, ended: this.database.outsideTransaction(() => this.keepPolling(stop.signal)) };
      return undefined;
    });
  }

  private stopHere(): Promise<void> {
    return this.switching.runExclusive(() => this.halt());
  }

  private async halt(): Promise<void> {
    if (!this.running) return;
    this.running.stop.abort();
    await this.running.ended;
    this.running = null;
    await this.become('STOPPED');
  }

  private async keepPolling(signal: AbortSignal): Promise<void> {
    this.failures = 0;
    await this.become('STANDBY');
    while (!signal.aborted) {
      const waitMs = await this.pollWithLock(signal).then(
        () => STANDBY_MS,
        (error: unknown) => (signal.aborted ? 0 : this.backOff(error)),
      );
      await sleep(waitMs, undefined, { signal }).catch(() => undefined);
    }
  }

  private async backOff(error: unknown): Promise<number> {
    const fault = await apiFault(error);
    const hint =
      fault?.code === 409
        ? ' Another program polls this bot: stop it, or give Countersign a bot of its own.'
        : '';
    await this.become('FAILING', `${messageOf(error)}${hint}`);
    return fault?.retryAfterMs ?? Math.min(2 ** this.failures++ * 1000, LONGEST_WAIT_MS);
  }

  /** Returns at once when another process has the lock. The lock ends with its connection. */
  private async pollWithLock(stopping: AbortSignal): Promise<void> {
    const lost = new AbortController();
    const client = new pg.Client({ connectionString: this.config.identity.databaseUrl, keepAlive: true });
    client.on('error', (error) => lost.abort(error));
    await client.connect();
    try {
      const { rows } = await client.query<{ won: boolean }>('SELECT pg_try_advisory_lock($1) AS won', [
        POLLER_LOCK,
      ]);
      await (rows[0]?.won
        ? this.pollPatiently(AbortSignal.any([stopping, lost.signal]))
        : this.become('STANDBY'));
    } finally {
      await client.end();
    }
  }

  /** A 409 or 429 tells the bot to wait, not the process. With the lock free, another would ask at once. */
  private async pollPatiently(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      await this.poll(signal).catch(async (error: unknown) => {
        if (!WAIT_CODES.includes((await apiFault(error))?.code ?? 0)) throw error;
        if (!/webhook is active/i.test(messageOf(error)))
          return sleep(await this.backOff(error), undefined, { signal });
        // Asking again cannot help, and the webhook may be another program's, so it is not ours to delete.
        await this.become('FAILING', HAS_WEBHOOK);
        if (!signal.aborted) await once(signal, 'abort');
      });
    }
  }

  /** Our own loop, because grammY's retries in silence, and the status must say what is wrong. */
  private async poll(signal: AbortSignal): Promise<void> {
    const bot = await createBot(this.config.settings);
    bot.botInfo = await bot.api.getMe(signal as BotSignal);
    this.handlers.install(bot);
    this.standing.botName = bot.botInfo.username;
    // Asking from a later offset is what confirms an update. One that comes twice finds its question answered.
    let offset = 0;
    for (let timeout = 0; !signal.aborted; timeout = POLL_SECONDS) {
      const updates = await bot.api.getUpdates(
        { offset, timeout, allowed_updates: ['message', 'callback_query'] },
        signal as BotSignal,
      );
      this.failures = 0;
      await this.become('POLLING');
      for (const update of updates) {
        await bot
          .handleUpdate(update)
          .catch((error: unknown) => this.log.info('A Telegram update failed', { cause: messageOf(error) }));
        offset = update.update_id + 1;
      }
    }
  }

  private async become(state: BridgeState, cause: string | null = null): Promise<void> {
    const error = this.redaction.optionalText(cause);
    const standing = { ...this.standing, state, error, restartId: this.restartId };
    if (isDeepStrictEqual(standing, this.standing)) return;
    this.standing = standing;
    await this.peers.report(BRIDGE, '', this.standing);
    // The database may be the very thing that is failing.
    await this.invalidations.publish({ ...TELEGRAM, version: 0 }).catch(() => undefined);
  }
}
