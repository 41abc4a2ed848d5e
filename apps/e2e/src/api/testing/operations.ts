import {
  buildSchema,
  getNamedType,
  getNullableType,
  isEnumType,
  isInputObjectType,
  isLeafType,
  isListType,
  isNonNullType,
} from 'graphql';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from '../../harness';

const SCALARS = { Int: 1, Float: 1, Boolean: false, JSON: {}, DateTime: '2030-01-01T00:00:00Z' };

/** A well-formed call of every query and mutation in the schema, about one session and its project. */
export function everyOperation(ids: { sessionId: string; projectId: string }) {
  const schema = buildSchema(readFileSync(path.join(ROOT, 'libs/api/schema.graphql'), 'utf8'));
  const required = (fields) => fields.filter(({ type }) => isNonNullType(type));
  const valuesOf = (fields) =>
    Object.fromEntries(required(fields).map((field) => [field.name, sample(field)]));
  const sample = (field) => {
    const type = getNullableType(field.type);
    if (isListType(type)) return [];
    if (isInputObjectType(type)) return valuesOf(Object.values(type.getFields()));
    if (isEnumType(type)) return type.getValues()[0].name;
    return type.name === 'ID' ? (ids[field.name] ?? ids.sessionId) : (SCALARS[type.name] ?? 'text');
  };
  const roots = { query: schema.getQueryType(), mutation: schema.getMutationType() };
  return Object.entries(roots).flatMap(([kind, root]) =>
    Object.values(root.getFields()).map(({ name, args, type }) => {
      const list = (format) =>
        required(args).length > 0 ? `(${required(args).map(format).join(', ')})` : '';
      const call = `${name}${list((arg) => `${arg.name}: $${arg.name}`)}`;
      const selection = isLeafType(getNamedType(type)) ? '' : '{ __typename }';
      const query = `${kind} ${list((arg) => `$${arg.name}: ${arg.type}`)} { ${call} ${selection} }`;
      return { name, query, variables: valuesOf(args) };
    }),
  );
}
