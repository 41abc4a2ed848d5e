import { portableSchema } from './portable-schema';

const text = { type: 'string' };

it('requires only what every choice requires, and offers each form of a field', () => {
  const choice = (kind: string, field: string): object => ({
    properties: { kind: { const: kind }, [field]: text },
    required: ['kind', field],
  });
  expect(portableSchema({ oneOf: [choice('a', 'x'), choice('b', 'y'), { type: 'null' }] })).toEqual({
    type: 'object',
    properties: { kind: { anyOf: [{ const: 'a' }, { const: 'b' }] }, x: text, y: text },
    required: ['kind'],
  });
});

it('follows a reference at the root, and says what an array holds', () => {
  const $defs = { Input: { properties: { tags: { type: 'array' } }, required: ['tags'] } };
  expect(portableSchema({ $ref: '#/$defs/Input', $defs })).toMatchObject({
    properties: { tags: { type: 'array', items: {} } },
    required: ['tags'],
  });
});

it.each([null, { type: 'array' }, { anyOf: [text] }, { $ref: '#' }, { $ref: 'other.json' }])(
  'gives up on %j',
  (schema) => {
    expect(portableSchema(schema)).toBeNull();
  },
);
