import { isRecord } from '@countersign/core';

type JsonSchema = Record<string, unknown>;

const COMBINERS = ['allOf', 'anyOf', 'oneOf'];
const REFUSED_AT_ROOT = new Set([
  ...COMBINERS,
  '$ref',
  '$schema',
  'not',
  'enum',
  'const',
  'if',
  'then',
  'else',
]);
const SCHEMA_MAPS = new Set(['properties', '$defs', 'definitions']);
const NESTED_SCHEMAS = new Set([...COMBINERS, 'items', 'additionalProperties']);
const DEEPEST_ROOT = 4;

interface Fields {
  properties: Map<string, unknown[]>;
  required: string[];
}

/**
 * Providers want a plain object at the root, and refuse the whole request over one tool that has none.
 * The result accepts at least what the original does. Null when the input is not an object.
 */
export function portableSchema(schema: unknown): JsonSchema | null {
  if (!isRecord(schema)) return null;
  const fields = fieldsOf(schema, schema, 0);
  if (!fields) return null;
  const isMerged = [...COMBINERS, '$ref'].some((key) => key in schema);
  const kept = Object.entries(schema).filter(
    ([key]) => !REFUSED_AT_ROOT.has(key) && !(isMerged && key === 'additionalProperties'),
  );
  const properties = [...fields.properties].map(
    ([name, forms]) => [name, forms.length === 1 ? forms[0] : { anyOf: forms }] as const,
  );
  return withItems({
    ...Object.fromEntries(kept),
    type: 'object',
    properties: Object.fromEntries(properties),
    required: fields.required,
  });
}

function fieldsOf(schema: unknown, root: JsonSchema, depth: number): Fields | null {
  if (!isRecord(schema) || depth > DEEPEST_ROOT) return null;
  if (![schema['type'] ?? 'object'].flat().includes('object')) return null;
  const inner = (part: unknown): Fields | null => fieldsOf(part, root, depth + 1);
  const properties = Object.entries(isRecord(schema['properties']) ? schema['properties'] : {});
  const parts: (Fields | null)[] = [
    {
      properties: new Map(properties.map(([name, form]) => [name, [form]])),
      required: itemsOf(schema['required']).filter((name) => typeof name === 'string'),
    },
    ...itemsOf(schema['allOf']).map(inner),
  ];
  if (typeof schema['$ref'] === 'string') parts.push(inner(pointedAt(root, schema['$ref'])));
  for (const choices of [schema['anyOf'], schema['oneOf']].filter(Array.isArray)) {
    const objects = itemsOf(choices).flatMap((choice) => inner(choice) ?? []);
    const { properties: offered, required } = merged(objects);
    const always = required.filter((name) => objects.every((choice) => choice.required.includes(name)));
    parts.push(objects.length > 0 ? { properties: offered, required: always } : null);
  }
  return parts.every((part) => part !== null) ? merged(parts) : null;
}

function merged(parts: readonly Fields[]): Fields {
  const properties = new Map<string, unknown[]>();
  for (const [name, forms] of parts.flatMap((part) => [...part.properties])) {
    const all = [...(properties.get(name) ?? []), ...forms];
    properties.set(name, [...new Map(all.map((form) => [JSON.stringify(form), form])).values()]);
  }
  return { properties, required: [...new Set(parts.flatMap((part) => part.required))] };
}

function pointedAt(root: JsonSchema, reference: string): unknown {
  const [document, ...steps] = reference.split('/');
  if (document !== '#') return null;
  return steps.reduce<unknown>((node, step) => (isRecord(node) ? node[step] : null), root);
}

/** Some providers refuse an array that does not say what it holds. */
function withItems(schema: JsonSchema): JsonSchema {
  const nested = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(nested) : isRecord(value) ? withItems(value) : value;
  const entries = Object.entries(schema).map(([key, value]): [string, unknown] => {
    if (!SCHEMA_MAPS.has(key) || !isRecord(value))
      return [key, NESTED_SCHEMAS.has(key) ? nested(value) : value];
    return [key, Object.fromEntries(Object.entries(value).map(([name, form]) => [name, nested(form)]))];
  });
  return { ...(schema['type'] === 'array' && { items: {} }), ...Object.fromEntries(entries) };
}

function itemsOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
