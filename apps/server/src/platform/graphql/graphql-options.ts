import type { MercuriusDriverConfig } from '@nestjs/mercurius';
import { GraphQLError, type ExecutionResult, type GraphQLFormattedError } from 'graphql';
import type { PublicErrors } from '../http/public-error';
import type { ServerConfig } from '../server-config';
import { describeRoots } from './describe-roots';
import { requireAffordable, requireParsable } from './query-limits';

export function graphqlOptions(config: ServerConfig, errors: PublicErrors): MercuriusDriverConfig {
  const format = (error: Error): GraphQLFormattedError[] => {
    const cause = error instanceof GraphQLError ? (error.originalError ?? error) : error;
    // Mercurius wraps all that is wrong with a document in one error.
    if ('errors' in cause && Array.isArray(cause.errors) && !(cause instanceof AggregateError)) {
      return (cause.errors as Error[]).map((fault) => requestFault(fault, config));
    }
    const position = error instanceof GraphQLError ? { locations: error.locations, path: error.path } : {};
    if (cause instanceof GraphQLError && !position.path) return [requestFault(cause, config)];
    const { code, message } = errors.from(cause, position.path?.join('.'));
    return [{ message, ...position, extensions: { code } }];
  };

  return {
    autoSchemaFile: true,
    // The check is a whole introspection at every start. `printSchema` runs it, and a test runs that.
    buildSchemaOptions: { skipCheck: true },
    transformSchema: describeRoots,
    graphiql: false,
    // Otherwise a query that is open to an agent would open all that can be reached from it.
    fieldResolverEnhancers: ['guards', 'interceptors'],
    queryDepth: config.limits.queryDepth,
    hooks: {
      preParsing: (_, query) => {
        requireParsable(query);
      },
      preValidation: (_, document) => {
        requireAffordable(document, config.limits.queryCost);
      },
    },
    errorFormatter: (result: ExecutionResult & Required<Pick<ExecutionResult, 'errors'>>) => ({
      statusCode: result.data === undefined ? 400 : 200,
      response: { data: result.data ?? null, errors: result.errors.flatMap(format) },
    }),
  };
}

function requestFault(fault: Error, { limits }: ServerConfig): GraphQLFormattedError {
  if ('code' in fault && fault.code === 'MER_ERR_GQL_QUERY_DEPTH') {
    const message = `The query is nested deeper than the depth limit of ${limits.queryDepth}. Split it, or raise limits.queryDepth in config.yml.`;
    return { message, extensions: { code: 'LIMIT' } };
  }
  const locations = fault instanceof GraphQLError ? fault.locations : undefined;
  return { message: fault.message, locations, extensions: { code: 'BAD_INPUT' } };
}
