import { z } from 'zod';
import { textField, urlField, variableNameField } from '../fields';

const modelSchema = z
  .object({
    provider: z
      .enum(['anthropic', 'openai', 'google', 'openai-compatible'])
      .describe('The API that it speaks.'),
    model: textField.describe("The provider's name for the model."),
    baseUrl: urlField.optional().describe("Where the API is served. Default: the provider's own address."),
    apiKeyEnv: variableNameField.optional().describe('The environment variable that holds the API key.'),
  })
  .refine(({ provider, baseUrl }) => provider !== 'openai-compatible' || baseUrl !== undefined, {
    path: ['baseUrl'],
    error: 'is missing. An openai-compatible model needs the URL of its server.',
  });

export const modelsSchema = z.record(z.string(), modelSchema);
