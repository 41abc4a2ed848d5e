import { CountersignError, type EmbeddingSettings, keyVariableOf } from '@countersign/core';
import type { EmbeddingModel } from 'ai';

interface EmbedOptions {
  environment: Readonly<Record<string, string | undefined>>;
  signal: AbortSignal;
}

/** One vector for each text, in order. It does not retry, and its errors never quote the texts. */
export async function embedTexts(
  settings: EmbeddingSettings,
  texts: string[],
  { environment, signal }: EmbedOptions,
): Promise<number[][]> {
  const { APICallError, embedMany } = await import('ai');
  const model = await embeddingModel(settings, apiKeyOf(settings, environment));
  try {
    const { embeddings } = await embedMany({ model, values: texts, maxRetries: 0, abortSignal: signal });
    if (embeddings.length === texts.length) return embeddings;
    throw new Error(`It gave ${embeddings.length} vectors for ${texts.length} texts.`);
  } catch (cause) {
    const status = APICallError.isInstance(cause) ? cause.statusCode : undefined;
    const what = status === undefined ? 'gave no usable answer' : `answered with status ${status}`;
    const message = `The embedding model ${settings.model} ${what}. Check memory.embeddings in config.yml.`;
    throw new CountersignError('UNAVAILABLE', message, { cause });
  }
}

function apiKeyOf(settings: EmbeddingSettings, environment: EmbedOptions['environment']): string | undefined {
  const variable = keyVariableOf(settings);
  if (variable === null) return undefined;
  if (environment[variable]) return environment[variable];
  const message = `The embedding model ${settings.model} needs its key in ${variable}. Set that variable and restart.`;
  throw new CountersignError('BAD_INPUT', message);
}

async function embeddingModel(
  { provider, model, baseUrl: baseURL }: EmbeddingSettings,
  apiKey: string | undefined,
): Promise<EmbeddingModel> {
  switch (provider) {
    case 'openai':
      return (await import('@ai-sdk/openai')).createOpenAI({ baseURL, apiKey }).embeddingModel(model);
    case 'google':
      return (await import('@ai-sdk/google'))
        .createGoogleGenerativeAI({ baseURL, apiKey })
        .embeddingModel(model);
    case 'openai-compatible': {
      const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
      return createOpenAICompatible({ name: provider, baseURL: baseURL ?? '', apiKey }).embeddingModel(model);
    }
  }
}
