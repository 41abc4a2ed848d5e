import { keyVariableOf, messageOf, type ModelSettings } from '@countersign/core';
import type { LanguageModel } from 'ai';
import { expandValues } from '../variables';
import { lenientFetch } from './lenient-fetch';
import { ModelFault } from './model-fault';
import { patientFetch } from './patient-fetch';

/** Left to itself, a provider's package would read its address and its key from variables of its own choice. */
const OWN_ADDRESSES = {
  anthropic: 'https://api.anthropic.com/v1',
  openai: 'https://api.openai.com/v1',
  google: 'https://generativelanguage.googleapis.com/v1beta',
  'openai-compatible': '',
};

export function addressOf({ provider, baseUrl }: ModelSettings): string {
  return baseUrl ?? OWN_ADDRESSES[provider];
}

/** `plain` asks for nothing that a minimal server may lack. */
export async function connect(
  settings: ModelSettings,
  env: NodeJS.ProcessEnv,
  plain: boolean,
): Promise<LanguageModel> {
  const options = {
    baseURL: addressOf(settings),
    apiKey: keyOf(settings, env),
    headers: headersOf(settings, env),
    fetch: await patientFetch(env),
  };
  switch (settings.provider) {
    case 'anthropic':
      return (await import('@ai-sdk/anthropic')).createAnthropic(options)(settings.model);
    case 'openai':
      return (await import('@ai-sdk/openai')).createOpenAI(options)(settings.model);
    case 'google':
      return (await import('@ai-sdk/google')).createGoogle(options)(settings.model);
    case 'openai-compatible':
      return (await import('@ai-sdk/openai-compatible')).createOpenAICompatible({
        ...options,
        name: 'compatible',
        fetch: lenientFetch(options.fetch),
        includeUsage: !plain,
        supportsStructuredOutputs: true,
      })(settings.model);
  }
}

function headersOf({ headers }: ModelSettings, env: NodeJS.ProcessEnv): Record<string, string> {
  try {
    return expandValues(headers, env);
  } catch (error) {
    const nextAction = 'Set it, run `countersign stop`, and start Countersign again.';
    throw new ModelFault(`lacks a header. ${messageOf(error)}`, { kind: 'SIGN_IN', nextAction });
  }
}

function keyOf(settings: ModelSettings, env: NodeJS.ProcessEnv): string | undefined {
  const variable = keyVariableOf(settings);
  if (variable === null) return undefined;
  const key = env[variable]?.trim();
  if (key) return key;
  throw new ModelFault(`has no key: ${variable} is not set.`, {
    kind: 'SIGN_IN',
    nextAction: `Set ${variable}, run \`countersign stop\`, and start Countersign again.`,
  });
}
