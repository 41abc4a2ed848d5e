import { type DefinitionNode, Kind, parse } from 'graphql';
import { ApiError } from '../../data/api-error';
import type { GraphqlRequest } from '../../data/graphql-client';

/** Of several operations, the one at the cursor runs. */
export function toRequest(query: string, variables: string, cursor: number): GraphqlRequest {
  const operations = definitionsOf(query).filter(({ kind }) => kind === Kind.OPERATION_DEFINITION);
  const chosen = operations.findLast(({ loc }) => loc && loc.start <= cursor) ?? operations[0];
  const operationName = chosen && 'name' in chosen ? chosen.name?.value : undefined;
  return { query, variables: parseVariables(variables), operationName };
}

function definitionsOf(query: string): readonly DefinitionNode[] {
  try {
    return parse(query).definitions;
  } catch {
    // The server says what is wrong, as it would to any client.
    return [];
  }
}

function parseVariables(text: string): object {
  let reason = '';
  try {
    const value: unknown = JSON.parse(text.trim() || '{}');
    if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value;
  } catch (error) {
    if (error instanceof SyntaxError) reason = ` ${error.message}.`;
  }
  throw new ApiError(
    'BAD_INPUT',
    `Write the variables as a JSON object, such as \`{"id": "3f2a"}\`.${reason}`,
  );
}
