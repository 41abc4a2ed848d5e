import { z } from 'zod';
import { countField, secretVariableField, urlField } from '../fields';

export const telegramSchema = z.object({
  tokenEnv: secretVariableField
    .default('TELEGRAM_BOT_TOKEN')
    .describe("The variable that holds the bot's token."),
  allowedUsers: z
    .array(countField)
    .default([])
    .describe('The ids of the Telegram users who may use the bot.'),
  apiRoot: urlField.optional().describe('Another Bot API server.'),
});
