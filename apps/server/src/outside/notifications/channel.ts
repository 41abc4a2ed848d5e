import type { NotificationEntity } from './notification.entity';

export type SendResult =
  | { outcome: 'sent'; messageIds?: string[] }
  /** For good: trying again would only hold up those behind it. */
  | { outcome: 'refused'; error: string }
  | { outcome: 'later'; error: string; afterMs?: number };

/** A way to reach someone. What `send` throws counts as `later`. */
export interface Channel {
  readonly name: string;
  recipients(): Promise<string[]>;
  send(recipient: string, notification: NotificationEntity, signal: AbortSignal): Promise<SendResult>;
}
