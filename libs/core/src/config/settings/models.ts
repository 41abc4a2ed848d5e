import { z } from 'zod';
import { countField, durationField, secretVariableField, textField, urlField } from '../fields';

const dollarsField = z.number().nonnegative();

const priceSchema = z.object({
  input: dollarsField.describe('US dollars for a million input tokens.'),
  output: dollarsField.describe('US dollars for a million output tokens.'),
  cachedInput: dollarsField.optional().describe("The same for input read from the provider's cache."),
});

export const modelSchema = z
  .object({
    provider: z
      .enum(['anthropic', 'openai', 'google', 'openai-compatible'])
      .describe('The API that it speaks.'),
    model: textField.describe("The provider's name for the model."),
    baseUrl: urlField.optional().describe("Where the API is served. Default: the provider's own address."),
    apiKeyEnv: secretVariableField.optional().describe('The environment variable that holds the API key.'),
    price: priceSchema.optional().describe('Without it, tokens are counted and cost is unknown.'),
    contextTokens: countField
      .default(100_000)
      .describe('Older parts of a conversation give way beyond this.'),
    structuredOutput: z
      .boolean()
      .optional()
      .describe('Has the API enforce JSON replies. Default: only for openai.'),
    maxSteps: countField.default(200).describe('Model calls in one turn.'),
    timeout: durationField.prefault('5m').describe('How long its server may be silent.'),
  })
  .refine(({ provider, baseUrl }) => provider !== 'openai-compatible' || baseUrl !== undefined, {
    path: ['baseUrl'],
    error: 'is missing. An openai-compatible model needs the URL of its server.',
  });

export const modelsSchema = z.record(z.string(), modelSchema);

export type ModelSettings = z.output<typeof modelSchema>;

const USUAL_KEY_VARIABLES: Record<ModelSettings['provider'], string | null> = {
  anthropic: 'ANTHROPIC_API_KEY',
  openai: 'OPENAI_API_KEY',
  google: 'GOOGLE_GENERATIVE_AI_API_KEY',
  // OpenAI's key must not go to whichever server speaks its API.
  'openai-compatible': null,
};

/** The one variable that a model's key is read from. */
export function keyVariableOf({
  provider,
  apiKeyEnv,
}: Pick<ModelSettings, 'provider' | 'apiKeyEnv'>): string | null {
  return apiKeyEnv ?? USUAL_KEY_VARIABLES[provider];
}
