import { z } from 'zod';
import { isRecord } from '../../text/map-strings';
import { suggestion } from './issues';
import { fold, likeliestOption, type Schema, unwrap, wordsOf } from './schema-shape';
import type { Path, Problem, Source } from './source';

/** Respells a user's data the way a schema spells it, and collects the keys that it cannot place. */
export class Normaliser {
  readonly problems: Problem[] = [];

  constructor(private readonly source: Source) {}

  normalise(wrapped: Schema, value: unknown, path: Path): unknown {
    const schema = unwrap(wrapped);
    if (schema instanceof z.ZodUnion) {
      const option = likeliestOption(schema.options, value);
      return option ? this.normalise(option, value, path) : value;
    }
    if (schema instanceof z.ZodArray && Array.isArray(value)) {
      return value.map((item, index) => this.normalise(schema.element, item, [...path, index]));
    }
    if (schema instanceof z.ZodObject && isRecord(value)) return this.object(schema, value, path);
    if (schema instanceof z.ZodRecord && isRecord(value)) return this.record(schema.valueType, value, path);
    return this.scalar(schema, value, path);
  }

  private object(schema: z.ZodObject, value: Record<string, unknown>, path: Path): unknown {
    const fields = new Map(Object.entries<Schema>(schema.shape).map((field) => [fold(field[0]), field]));
    const { catchall } = schema.def;
    const result = new Map<string, unknown>();
    for (const [typed, item] of Object.entries(value)) {
      const at = [...path, typed];
      const [key = typed, field = catchall] = fields.get(fold(typed)) ?? [];
      if (!field || field instanceof z.ZodNever) {
        this.problems.push({
          path: at,
          message: `is not a known key. ${suggestion(typed, Object.keys(schema.shape))}`,
        });
      } else if (result.has(key)) {
        this.problems.push({ path: at, message: `repeats the key "${key}". Keep one.` });
      } else if (item !== null || z.safeParse(field, null).success) {
        // A key with nothing after it counts as left out.
        result.set(key, this.normalise(field, item, at));
      }
    }
    return Object.fromEntries(result);
  }

  private record(itemSchema: Schema, value: Record<string, unknown>, path: Path): unknown {
    // zod would drop this key without a word.
    if (Object.hasOwn(value, '__proto__')) {
      this.problems.push({ path: [...path, '__proto__'], message: 'cannot be a name. Choose another.' });
    }
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, this.normalise(itemSchema, item, [...path, key])]),
    );
  }

  private scalar(schema: Schema, value: unknown, path: Path): unknown {
    const isWord = typeof value === 'string';
    if (!isWord && typeof value !== 'number' && typeof value !== 'boolean') return value;
    if (schema instanceof z.ZodString) return isWord ? value : (this.source.spellingOf(path) ?? value);
    if (schema instanceof z.ZodNumber && isWord && /^-?\d+(?:\.\d+)?$/.test(value)) return Number(value);
    const folded = fold(String(value));
    if (schema instanceof z.ZodBoolean) return BOOLEANS.get(folded) ?? value;
    const words = wordsOf(schema);
    return words.find((word) => word === value) ?? words.find((word) => fold(word) === folded) ?? value;
  }
}

const BOOLEANS = new Map([
  ...['true', 'yes', 'on'].map((word) => [word, true] as const),
  ...['false', 'no', 'off'].map((word) => [word, false] as const),
]);
