import { CountersignError, truncate } from '@countersign/core';
import { z } from 'zod';
import type { Offers, Tuning } from '../agent';

const CATEGORIES = { model: 'model', effort: 'thought_level' } as const;

const valueSchema = z.object({ value: z.string(), name: z.string() });
const selectSchema = z.object({
  id: z.string(),
  category: z.string(),
  currentValue: z.string(),
  options: z.array(z.union([valueSchema, z.object({ options: z.array(valueSchema) })])),
});

/** Part of the answer to opening a session, and to setting an option. */
const answerSchema = z
  .object({
    configOptions: z.array(selectSchema.nullable().catch(null)).catch([]),
    /** What came before `configOptions`. Gemini CLI has only this. */
    models: z
      .object({
        currentModelId: z.string(),
        availableModels: z.array(z.object({ modelId: z.string(), name: z.string() })),
      })
      .nullable()
      .catch(null),
  })
  .catch({ configOptions: [], models: null });

export interface Setting {
  /** Null for a model that is set in the older way. */
  configId: string | null;
  current: string;
  values: Offers['model'];
}

export function settingIn(answer: unknown, key: keyof Tuning): Setting | null {
  const { configOptions, models } = answerSchema.parse(answer);
  const option = configOptions.find((one) => one?.category === CATEGORIES[key]);
  if (option) {
    const values = option.options.flatMap((one) => ('options' in one ? one.options : one));
    return { configId: option.id, current: option.currentValue, values };
  }
  if (key !== 'model' || !models) return null;
  const values = models.availableModels.map(({ modelId: value, name }) => ({ value, name }));
  return { configId: null, current: models.currentModelId, values };
}

/** A person may give the value or its name, in any case. */
export function offeredValue(setting: Setting | null, key: keyof Tuning, wanted: string): string {
  const values = setting?.values ?? [];
  const found =
    values.find(({ value }) => value === wanted) ??
    values.find(({ value, name }) =>
      [value, name].some((word) => word.toLowerCase() === wanted.toLowerCase()),
    );
  if (found) return found.value;
  const hint =
    values.length > 0
      ? `Choose from: ${truncate(values.map(({ value }) => value).join(', '), 2000)}.`
      : `It offers none to choose from.`;
  throw new CountersignError('BAD_INPUT', `has no ${key} "${truncate(wanted, 60)}". ${hint}`);
}
