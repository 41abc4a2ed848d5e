import { Args, registerEnumType } from '@nestjs/graphql';
import { GraphQLScalarType } from 'graphql';

export const Json = new GraphQLScalarType({ name: 'JSON', description: 'Any JSON value.' });

/** Publishes a union of strings as an enum. The compiler then asks for a description of every member. */
export function graphqlEnum<Value extends string>(
  name: string,
  description: string,
  members: Record<Value, string>,
): Record<Value, Value> {
  const entries = Object.entries<string>(members);
  const values: Record<string, string> = Object.fromEntries(entries.map(([value]) => [value, value]));
  const valuesMap = Object.fromEntries(entries.map(([value, text]) => [value, { description: text }]));
  registerEnumType(values, { name, description, valuesMap });
  return values as Record<Value, Value>;
}

/** The one argument that a mutation takes. */
export function Input(): ParameterDecorator {
  return Args('input');
}
