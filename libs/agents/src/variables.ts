import { CountersignError } from '@countersign/core';

/** Fills in `${NAME}` and `${NAME:-default}`. */
export function expand(text: string, env: NodeJS.ProcessEnv): string {
  return text.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (_, name: string, fallback?: string) => {
    const value = (env[name] === '' ? undefined : env[name]) ?? fallback;
    if (value !== undefined) return value;
    throw new CountersignError(
      'BAD_INPUT',
      `The variable ${name} is not set where Countersign's server runs.`,
    );
  });
}

export function expandValues(values: Record<string, string>, env: NodeJS.ProcessEnv): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [key, expand(value, env)]));
}
