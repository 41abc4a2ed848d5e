import { z } from 'zod';
import { secretVariableField, textField, urlField } from '../fields';

const embeddingsSchema = z
  .object({
    provider: z.enum(['openai', 'google', 'openai-compatible']).describe('The API that it speaks.'),
    model: textField.describe("The provider's name for the model."),
    baseUrl: urlField.optional().describe("Where the API is served. Default: the provider's own address."),
    apiKeyEnv: secretVariableField.optional().describe('The environment variable that holds the API key.'),
  })
  .refine(({ provider, baseUrl }) => provider !== 'openai-compatible' || baseUrl !== undefined, {
    path: ['baseUrl'],
    error: 'is missing. An openai-compatible model needs the URL of its server.',
  });

export type EmbeddingSettings = z.output<typeof embeddingsSchema>;

export const memorySchema = z.object({
  promptCharacters: z
    .int()
    .min(0)
    .default(4000)
    .describe('The room for memories in one prompt. 0 gives none.'),
  embeddings: embeddingsSchema.optional().describe('A model that lets search find memories by meaning too.'),
});
