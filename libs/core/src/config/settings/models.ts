import { z } from 'zod';
import { countField, durationField, secretVariableField, textField, urlField } from '../fields';

const dollarsField = z.number().nonnegative();

const priceSchema = z.object({
  input: dollarsField.describe('US dollars for a million input tokens.'),
  output: dollarsField.describe('US dollars for a million output tokens.'),
  cachedInput: dollarsField.optional().describe("The same for input read from the provider's cache."),
  cacheWrite: dollarsField
    .optional()
    .describe('The same for input written to its cache. Default: a quarter more than input.'),
});

export const REASONING_LEVELS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;

const headerNameField = z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, 'Give a header name, such as X-Team');

export const modelSchema = z
  .object({
    provider: z
      .enum(['anthropic', 'openai', 'google', 'openai-compatible'])
      .describe('The API that it speaks.'),
    model: textField.describe("The provider's name for the model."),
    baseUrl: urlField.optional().describe("Where the API is served. Default: the provider's own address."),
    apiKeyEnv: secretVariableField.optional().describe('The environment variable that holds the API key.'),
    price: priceSchema.optional().describe('Without it, tokens are counted and cost is unknown.'),
    contextTokens: countField.default(100_000).describe('Beyond this, a conversation is summarised.'),
    maxOutputTokens: countField
      .optional()
      .describe("The longest reply to one call. Default: the provider's."),
    reasoning: z.enum(REASONING_LEVELS).optional().describe("How hard it thinks. Default: the provider's."),
    headers: z
      .record(headerNameField, z.string())
      .default({})
      .describe("More HTTP headers. ${NAME} stands for one of the server's variables."),
    structuredOutput: z
      .boolean()
      .optional()
      .describe('Has the API enforce JSON replies. Default: only for openai.'),
    maxSteps: countField.default(1000).describe('Model calls in one turn.'),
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

/** The variables that hold a model's secrets: its key, and what its headers name. */
export function secretVariablesOf(model: ModelSettings): string[] {
  const inHeaders = Object.values(model.headers).flatMap((value) => value.match(/(?<=\$\{)\w+/g) ?? []);
  return [keyVariableOf(model) ?? [], inHeaders].flat();
}
