import { z } from 'zod';
import { isRecord } from '../../text/map-strings';

export type Schema = z.core.$ZodType;

/** What differs between spellings of one key or enum value is taken out: case, `_`, `-` and spaces. */
export function fold(word: string): string {
  return word
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]/g, '');
}

/** The schema that looks at the input first, without defaults, transforms and other wrappers. */
export function unwrap(schema: Schema): Schema {
  if (schema instanceof z.ZodPipe)
    return unwrap(schema.in instanceof z.ZodTransform ? schema.out : schema.in);
  if (schema instanceof z.ZodLazy) return unwrap(schema.unwrap());
  const { def } = schema._zod;
  return 'innerType' in def && def.innerType instanceof z.ZodType ? unwrap(def.innerType) : schema;
}

/** The fixed words that an enum or a literal allows. */
export function wordsOf(schema: Schema): string[] {
  const inner = unwrap(schema);
  const values: unknown[] = [
    ...(inner instanceof z.ZodEnum ? inner.options : []),
    ...(inner instanceof z.ZodLiteral ? inner.def.values : []),
  ];
  return values.filter((value) => typeof value === 'string');
}

/** The option of a union that the user most likely meant by `value`. */
export function likeliestOption(options: readonly Schema[], value: unknown): Schema | undefined {
  const scores = options.map(
    (option) => (z.safeParse(option, value).success ? 1 : 0) + fit(unwrap(option), value),
  );
  const best = Math.max(...scores);
  return best > 0 ? options[scores.indexOf(best)] : undefined;
}

function fit(schema: Schema, value: unknown): number {
  if (schema instanceof z.ZodUnion)
    return Math.max(...schema.options.map((option) => fit(unwrap(option), value)));
  if (Array.isArray(value)) return schema instanceof z.ZodArray ? 1 : 0;
  if (isRecord(value)) {
    if (schema instanceof z.ZodObject) return 1 + fitOfKeys(schema.shape, value);
    return schema instanceof z.ZodRecord ? 1 : 0;
  }
  if (wordsOf(schema).some((word) => fold(word) === fold(String(value)))) return 1;
  return schema instanceof z.ZodString ? 0.5 : 0;
}

/** A matching tag, such as `type: append`, outweighs any number of matching keys. */
function fitOfKeys(shape: z.core.$ZodShape, value: Record<string, unknown>): number {
  const fields = new Map(Object.entries(shape).map(([key, field]) => [fold(key), field]));
  let score = 0;
  for (const [key, item] of Object.entries(value)) {
    const field = fields.get(fold(key));
    if (!field) continue;
    const isTag = typeof item === 'string' && wordsOf(field).some((word) => fold(word) === fold(item));
    score += isTag ? 1000 : 2;
  }
  return score;
}
