import { z } from 'zod';
import { ForgeError, type ForgeHttp } from '../http';

const replySchema = z.object({
  data: z.unknown().optional(),
  errors: z.array(z.object({ message: z.string() })).optional(),
});

/** For the little that REST does not tell. It is at /graphql on github.com, and beside /api/v3 elsewhere. */
export async function graphql<T>(
  http: ForgeHttp,
  schema: z.ZodType<T>,
  query: string,
  variables: object,
): Promise<T> {
  const { data, errors = [] } = await http.send(replySchema, 'POST', '/../graphql', { query, variables });
  const result = schema.safeParse(data);
  if (errors.length === 0 && result.success) return result.data;
  const reason =
    errors.map(({ message }) => message).join('; ') || 'an answer that its schema does not describe';
  throw new ForgeError(422, reason, `GitHub answered: ${reason}`);
}

export function repositoryVariables(path: string): { owner: string; name: string } {
  const [owner = '', name = ''] = path.split('/');
  return { owner, name };
}
