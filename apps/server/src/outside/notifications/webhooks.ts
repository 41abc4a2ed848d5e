import { createHmac } from 'node:crypto';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { ServerConfig } from '../../platform/server-config';
import type { Channel, SendResult } from './channel';
import type { NotificationEntity } from './notification.entity';
import { Outbox } from './outbox';

const TIMEOUT_MS = 15_000;
const BASE64_SECRET = 'whsec_';

/** Posts each notification, signed as Standard Webhooks describes. */
@Injectable()
export class Webhooks implements Channel, OnModuleInit {
  readonly name = 'webhook';

  constructor(
    private readonly config: ServerConfig,
    private readonly outbox: Outbox,
  ) {}

  onModuleInit(): void {
    this.outbox.addChannel(this);
  }

  recipients(): Promise<string[]> {
    return Promise.resolve(Object.keys(this.config.settings.webhooks));
  }

  async send(name: string, notification: NotificationEntity, signal: AbortSignal): Promise<SendResult> {
    const webhook = this.config.settings.webhooks[name];
    const secret = webhook && process.env[webhook.secretEnv];
    if (!webhook || !secret)
      return {
        outcome: 'later',
        error: "The variable that secretEnv names is not set in the server's environment.",
      };

    const { id, kind, title, body: text, path, questionId, createdAt } = notification;
    const { publicUrl } = this.config.proxy;
    const url = publicUrl && publicUrl + path;
    const body = JSON.stringify({ id, kind, title, body: text, path, url, questionId, createdAt });
    const timestamp = String(Math.floor(Date.now() / 1000));
    const key = secret.startsWith(BASE64_SECRET)
      ? Buffer.from(secret.slice(BASE64_SECRET.length), 'base64')
      : secret;
    const signature = createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64');
    const response = await fetch(webhook.url, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        'webhook-id': id,
        'webhook-timestamp': timestamp,
        'webhook-signature': `v1,${signature}`,
      },
      body,
      redirect: 'error',
      signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
    });
    await response.body?.cancel();
    if (response.ok) return { outcome: 'sent' };
    const isAboutThisOne = [400, 410, 413, 422].includes(response.status);
    return {
      outcome: isAboutThisOne ? 'refused' : 'later',
      error: `The webhook answered ${response.status}.`,
    };
  }
}
