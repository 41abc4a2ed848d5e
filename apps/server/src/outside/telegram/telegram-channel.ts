import { howToReply, messageOf, telegramMessages } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { Api } from 'grammy';
import type { InlineKeyboardMarkup } from 'grammy/types';
import type { QuestionEntity } from '../../base/questions/question.entity';
import { QuestionsService } from '../../base/questions/questions.service';
import { ServerConfig } from '../../platform/server-config';
import type { Channel, SendResult } from '../notifications/channel';
import type { NotificationEntity } from '../notifications/notification.entity';
import { NotificationsService } from '../notifications/notifications.service';
import { Outbox } from '../notifications/outbox';
import { apiFault, createBot } from './create-bot';
import { CHANNEL, TelegramUsersService } from './telegram-users.service';

export const HTML = { parse_mode: 'HTML', link_preview_options: { is_disabled: true } } as const;
const NOT_YET_OPENED = /chat not found|can't initiate conversation/;

/** Sends notifications. Any process may: only receiving needs the one poller. */
@Injectable()
export class TelegramChannel implements Channel, OnModuleInit {
  readonly name = CHANNEL;

  constructor(
    private readonly config: ServerConfig,
    private readonly questions: QuestionsService,
    private readonly notifications: NotificationsService,
    private readonly outbox: Outbox,
    private readonly users: TelegramUsersService,
  ) {}

  onModuleInit(): void {
    this.outbox.addChannel(this);
  }

  async recipients(): Promise<string[]> {
    return (await this.users.list()).map(({ id }) => id);
  }

  async send(chatId: string, notification: NotificationEntity): Promise<SendResult> {
    const { api } = await createBot(this.config.settings);
    try {
      if (notification.kind !== 'QUESTION_CLOSED')
        return { outcome: 'sent', messageIds: await this.post(api, chatId, notification) };
      await this.close(api, chatId, notification);
      return { outcome: 'sent' };
    } catch (error) {
      const fault = await apiFault(error);
      // A user who has yet to open the chat gets what waits once they have. One who blocked the bot does not.
      const isForGood = [400, 403].includes(fault?.code ?? 0) && !NOT_YET_OPENED.test(messageOf(error));
      return isForGood
        ? { outcome: 'refused', error: messageOf(error) }
        : { outcome: 'later', error: messageOf(error), afterMs: fault?.retryAfterMs };
    }
  }

  private async post(
    api: Api,
    chatId: string,
    { title, body, path, questionId }: NotificationEntity,
  ): Promise<string[]> {
    const question = questionId === null ? null : await this.questions.get(questionId);
    if (question && question.status !== 'OPEN') return [];
    const { publicUrl } = this.config.proxy;
    const parts = telegramMessages(
      title,
      [body, publicUrl && publicUrl + path, question && howToReply(question)].filter(Boolean).join('\n\n'),
    );
    const ids = [];
    for (const [index, part] of parts.entries()) {
      const buttons = question && index === parts.length - 1 && { reply_markup: buttonsFor(question) };
      ids.push(String((await api.sendMessage(chatId, part, { ...HTML, ...buttons })).message_id));
    }
    return ids;
  }

  /** The message with the buttons loses them, and says what became of its question. */
  private async close(
    api: Api,
    chatId: string,
    { title, body: outcome, questionId }: NotificationEntity,
  ): Promise<void> {
    const sent = await this.notifications.sentFor(CHANNEL, chatId, questionId ?? '');
    const last = sent?.messageIds.at(-1);
    if (!sent || last === undefined) return;
    const text = telegramMessages(title, [sent.body, outcome].filter(Boolean).join('\n\n')).at(-1) ?? '';
    await api.editMessageText(chatId, Number(last), text, HTML);
  }
}

/** An option goes by its place, because a button carries only 64 bytes. */
function buttonsFor({ id, options }: QuestionEntity): InlineKeyboardMarkup {
  return { inline_keyboard: options.map((text, index) => [{ text, callback_data: `${id} ${index}` }]) };
}
