import type { GraphQLSchema } from 'graphql';

/** Nest makes the two root types itself, and has no option for their descriptions. */
export function describeRoots(schema: GraphQLSchema): GraphQLSchema {
  const [query, mutation] = [schema.getQueryType(), schema.getMutationType()];
  if (query)
    query.description = 'All that can be read. Wherever an id is asked for, a unique prefix will do.';
  if (mutation)
    mutation.description = 'All that can be done. Long work goes on after its mutation has returned.';
  return schema;
}
