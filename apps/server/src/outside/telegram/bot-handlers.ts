import { CountersignError, readChatAnswer, telegramMessages, truncate } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import type { Bot, Context } from 'grammy';
import { AnswersService } from '../../base/questions/answers.service';
import { QuestionsService } from '../../base/questions/questions.service';
import { actAs } from '../../platform/auth/actor';
import { PublicErrors } from '../../platform/http/public-error';
import { Redaction } from '../../platform/redaction';
import { NotificationsService } from '../notifications/notifications.service';
import { Outbox } from '../notifications/outbox';
import { ChatCommands, type ChatReply } from './chat-commands';
import { HTML } from './telegram-channel';
import { CHANNEL, TelegramUsersService } from './telegram-users.service';

const ALERT_LENGTH = 200;
const PAIRING = /^(?:\/start\s+)?([0-9a-f]{16})\s*$/i;
const HELP: ChatReply = {
  heading: 'Countersign',
  body: 'Answer a question with its buttons, or reply to its message.\n/status /next /details /pause /resume /remember',
};
const STRANGER: ChatReply = {
  heading: 'You are not allowed to use this bot',
  body: "To pair, make a code on Countersign's settings page, and send it here as /start CODE.",
};

/** What the bot does with each update. */
@Injectable()
export class BotHandlers {
  constructor(
    private readonly redaction: Redaction,
    private readonly errors: PublicErrors,
    private readonly questions: QuestionsService,
    private readonly answers: AnswersService,
    private readonly notifications: NotificationsService,
    private readonly outbox: Outbox,
    private readonly users: TelegramUsersService,
    private readonly commands: ChatCommands,
  ) {}

  install(bot: Bot): void {
    // In a group, others would read the answers.
    const chat = bot.chatType('private');
    chat.use(async (context, next) => {
      const actor = await this.users.actorFor(String(context.from.id), context.from.first_name);
      return actAs(actor, next).catch((error: unknown) =>
        this.say(context, { heading: '', body: this.errors.from(error).message }),
      );
    });
    chat.hears(PAIRING, async (context, next) => {
      const { match, from } = context;
      const code = match[1];
      if (code && (await this.users.pair(code, String(from.id), from.first_name)))
        await this.say(context, { ...HELP, heading: 'Paired' });
      else await next();
    });
    chat.use(async (context, next) =>
      (await this.users.isAllowed(context.from.id)) ? next() : this.say(context, STRANGER),
    );

    chat.command('start', async (context) => {
      // Telegram lets the bot write only from now on.
      await this.outbox.retryNow();
      await this.say(context, HELP);
    });
    for (const name of ['status', 'next', 'details', 'pause', 'resume', 'remember'] as const) {
      chat.command(name, async (context) =>
        this.say(context, await this.commands[name](context.match.trim())),
      );
    }
    chat.on('callback_query:data', async (context) => {
      await context.answerCallbackQuery(
        truncate(`Answered: ${await this.press(context.callbackQuery.data)}`, ALERT_LENGTH),
      );
    });
    chat.on('message:text', async (context) => {
      const { text, reply_to_message: quoted, from } = context.message;
      await this.say(context, await this.reply(String(from.id), String(quoted?.message_id ?? ''), text));
    });
  }

  private async press(data: string): Promise<string> {
    const [questionId = '', index = ''] = data.split(' ');
    const answer = (await this.questions.get(questionId)).options[Number(index)];
    if (answer === undefined)
      throw new CountersignError('BAD_INPUT', 'That is not an option of this question. See /next.');
    await this.answers.answer({ questionId, answer });
    return answer;
  }

  private async reply(chatId: string, messageId: string, text: string): Promise<ChatReply> {
    const sent = await this.notifications.sentAs(CHANNEL, chatId, messageId);
    if (!sent) return HELP;
    const { id: questionId, options } = await this.questions.get(sent.questionId);
    await this.answers.answer({ questionId, ...readChatAnswer(text, options) });
    return { heading: '', body: 'Answered.' };
  }

  /** After a button, as an alert. */
  private async say(context: Context, reply: ChatReply): Promise<void> {
    const { heading, body } = this.redaction.json(reply);
    if (context.callbackQuery)
      await context.answerCallbackQuery({ text: truncate(heading || body, ALERT_LENGTH), show_alert: true });
    else for (const part of telegramMessages(heading, body)) await context.reply(part, HTML);
  }
}
