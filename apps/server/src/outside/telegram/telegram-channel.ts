import { howToReply, messageOf, telegramMessages } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { Api } from 'grammy';
import type { InlineKeyboardMarkup } from 'grammy/types';
import type { QuestionEntity } from '../../base/questions/question.entity';
import { QuestionsService } from '../../base/questions/questions.service';
import { Jobs, type Queue } from '../../platform/jobs/jobs';
import { Journal } from '../../platform/journal/journal';
import { ServerConfig } from '../../platform/server-config';
import type { Channel, SendResult } from '../notifications/channel';
import type { NotificationEntity } from '../notifications/notification.entity';
import { NotificationsService } from '../notifications/notifications.service';
import { Outbox } from '../notifications/outbox';
import { apiFault, createBot } from './create-bot';
import { CHANNEL, TelegramUsersService } from './telegram-users.service';

export const HTML = { parse_mode: 'HTML', link_preview_options: { is_disabled: true } } as const;
const NOT_YET_OPENED = /chat not found|can't initiate conversation/;

const REVISION_QUEUE: Queue<{ questionId: string }> = { name: 'telegram-revision' };
/** The first message may be on its way. */
const REVISION_DELAY_MS = 2000;

/** Sends notifications. Any process may: only receiving needs the one poller. */
@Injectable()
export class TelegramChannel implements Channel, OnModuleInit {
  readonly name = CHANNEL;

  constructor(
    private readonly config: ServerConfig,
    private readonly jobs: Jobs,
    private readonly journal: Journal,
    private readonly questions: QuestionsService,
    private readonly notifications: NotificationsService,
    private readonly outbox: Outbox,
    private readonly users: TelegramUsersService,
  ) {}

  onModuleInit(): void {
    this.outbox.addChannel(this);
    this.jobs.handle(REVISION_QUEUE, 1, ({ questionId }) => this.revise(questionId));
    this.journal.subscribe(['question.revised'], async (_, { data: { questionId } }) => {
      if (this.config.settings.telegram)
        await this.jobs.enqueue(REVISION_QUEUE, { questionId }, new Date(Date.now() + REVISION_DELAY_MS));
    });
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

  private async post(api: Api, chatId: string, notification: NotificationEntity): Promise<string[]> {
    const { questionId } = notification;
    const question = questionId === null ? null : await this.questions.get(questionId);
    if (question && question.status !== 'OPEN') return [];
    const parts = this.partsOf(notification, question);
    const ids = [];
    for (const [index, part] of parts.entries()) {
      const buttons = question && index === parts.length - 1 && { reply_markup: buttonsFor(question) };
      ids.push(String((await api.sendMessage(chatId, part, { ...HTML, ...buttons })).message_id));
    }
    return ids;
  }

  private partsOf(
    { title, body, path }: Pick<NotificationEntity, 'title' | 'body' | 'path'>,
    question: QuestionEntity | null,
  ): string[] {
    const { publicUrl } = this.config.proxy;
    const paragraphs = [
      question?.details ?? body,
      publicUrl && publicUrl + path,
      question && howToReply(question),
    ];
    return telegramMessages(title, paragraphs.filter(Boolean).join('\n\n'));
  }

  /** Brings a question's message up to date without a sound. One that is split, or that Telegram refuses, stays. */
  private async revise(questionId: string): Promise<void> {
    const question = await this.questions.find(questionId);
    if (question?.status !== 'OPEN') return;
    const path = `/sessions/${question.sessionId ?? ''}`;
    for (const chatId of await this.recipients()) {
      const sent = await this.notifications.sentFor(CHANNEL, chatId, questionId);
      const [text, ...more] =
        sent?.messageIds.length === 1
          ? this.partsOf({ title: question.text, body: sent.body, path }, question)
          : [];
      if (text === undefined || more.length > 0) continue;
      const { api } = await createBot(this.config.settings);
      const options = { ...HTML, reply_markup: buttonsFor(question) };
      await api.editMessageText(chatId, Number(sent?.messageIds[0]), text, options).catch(() => undefined);
    }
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
    const revised =
      sent.messageIds.length === 1 ? (await this.questions.find(sent.questionId))?.details : null;
    const text =
      telegramMessages(title, [revised ?? sent.body, outcome].filter(Boolean).join('\n\n')).at(-1) ?? '';
    await api.editMessageText(chatId, Number(last), text, HTML);
  }
}

/** An option goes by its place, because a button carries only 64 bytes. */
function buttonsFor({ id, options }: QuestionEntity): InlineKeyboardMarkup {
  return { inline_keyboard: options.map((text, index) => [{ text, callback_data: `${id} ${index}` }]) };
}
