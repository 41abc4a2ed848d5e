import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { eventually } from '../../harness';

export const BOT_TOKEN = '123456:test-token';

const fault = (error_code, description, parameters?) => ({ ok: false, error_code, description, parameters });

/** A Bot API server on loopback that enforces the documented limits. */
export class FakeTelegram {
  readonly messages = [];
  readonly alerts = [];
  /** How often one poll ended another, as it would at Telegram. */
  conflicts = 0;
  url = '';
  private updates = [];
  private lastId = 0;
  private waiting: ((result?) => void) | null = null;
  private readonly failures = [];
  private readonly server = createServer(async (request, response) => {
    const [, token, method] = request.url.split('/');
    const body = JSON.parse((await text(request)) || '{}');
    const result =
      token === `bot${BOT_TOKEN}` ? await this.handle(method, body, response) : fault(401, 'Unauthorized');
    response
      .writeHead(result.error_code ?? 200, { 'content-type': 'application/json' })
      .end(JSON.stringify(result));
  });

  async start() {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${this.server.address().port}`;
    return this;
  }

  stop() {
    this.server.close();
    this.server.closeAllConnections();
  }

  failNext(method, code, parameters?, description = 'Refused by the test') {
    this.failures.push({ method, result: fault(code, description, parameters) });
    if (method === 'getUpdates') this.waiting?.();
  }

  get hasFailuresLeft() {
    return this.failures.length > 0;
  }

  /** The newest message to the user that matches, once there is one. */
  received(userId, pattern) {
    return eventually(() => {
      const own = this.messages.filter((one) => one.chat.id === userId);
      const match = own.findLast((one) => pattern.test(one.text));
      if (match) return match;
      throw new Error(
        `Nothing matches ${pattern} in:\n${own.map((one) => one.text.slice(0, 300)).join('\n--\n')}`,
      );
    });
  }

  send(userId, content, replyTo?) {
    const command = /^\/\w+/.exec(content);
    const entities = command ? [{ type: 'bot_command', offset: 0, length: command[0].length }] : [];
    this.push({
      message: {
        ...this.envelope(userId),
        from: user(userId),
        text: content,
        entities,
        reply_to_message: replyTo,
      },
    });
  }

  /** Gives what the bot then shows. A button stays on a phone for a while after its message was edited. */
  async press(userId, message, label) {
    const id = String(this.lastId + 1);
    const { callback_data: data } = message.sentButtons.find((button) => button.text === label);
    this.push({
      callback_query: {
        id,
        from: user(userId),
        data,
        chat_instance: '1',
        message: { ...message, chat: chat(userId) },
      },
    });
    return (await eventually(() => this.alerts.find((alert) => alert.callback_query_id === id) ?? null)).text;
  }

  private envelope(userId) {
    return { message_id: ++this.lastId, date: 1, chat: chat(userId) };
  }

  private push(update) {
    this.updates.push({ update_id: ++this.lastId, ...update });
    this.waiting?.();
  }

  private async handle(method, body, response) {
    const failure = this.failures.findIndex((one) => one.method === method);
    if (failure >= 0) return this.failures.splice(failure, 1)[0].result;
    if (method === 'getMe')
      return { ok: true, result: { id: 123456, is_bot: true, first_name: 'Test', username: 'test_bot' } };
    if (method === 'getUpdates') return this.poll(body, response);
    if (method === 'sendMessage' || method === 'editMessageText') return this.write(body);
    if (method !== 'answerCallbackQuery') return fault(404, 'Not Found');
    if (body.text.length > 200) return fault(400, 'Bad Request: MESSAGE_TOO_LONG');
    this.alerts.push(body);
    return { ok: true, result: true };
  }

  private async poll({ offset, timeout }, response) {
    if (this.waiting) this.conflicts += 1;
    this.waiting?.(fault(409, 'Conflict: terminated by other getUpdates request'));
    this.updates = this.updates.filter((update) => update.update_id >= offset);
    if (this.updates.length > 0 || timeout === 0) return { ok: true, result: this.updates };
    const { promise, resolve } = Promise.withResolvers();
    this.waiting = resolve;
    response.on('close', () => resolve(undefined));
    const interruption = await promise;
    if (this.waiting === resolve) this.waiting = null;
    return interruption ?? { ok: true, result: this.updates };
  }

  private write({ chat_id: chatId, message_id: id, text: html, reply_markup: markup }) {
    const bare = html.replace(/<\/?b>/g, '');
    if (/[<>]|&(?!(lt|gt|amp);)/.test(bare)) return fault(400, "Bad Request: can't parse entities");
    const shown = bare.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
    if (shown.trim() === '' || shown.length > 4096)
      return fault(400, 'Bad Request: message is too long or empty');
    const buttons = markup?.inline_keyboard.flat() ?? [];
    if (buttons.some((button) => Buffer.byteLength(button.callback_data) > 64))
      return fault(400, 'Bad Request: BUTTON_DATA_INVALID');
    if (id === undefined) this.messages.push({ ...this.envelope(Number(chatId)), sentButtons: buttons });
    const message =
      id === undefined ? this.messages.at(-1) : this.messages.find((one) => one.message_id === id);
    return { ok: true, result: Object.assign(message, { text: shown, buttons }) };
  }
}

const user = (id) => ({ id, is_bot: false, first_name: 'Tester' });
const chat = (id) => ({ id, type: 'private' });
