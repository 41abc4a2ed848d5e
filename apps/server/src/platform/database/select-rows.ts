import type { ObjectLiteral, Repository } from 'typeorm';

export type Order<Entity> = Partial<Record<keyof Entity, 'ASC' | 'DESC'>>;

const statements = new Map<string, string>();

/**
 * The rows whose `column` holds one of the ids. Most reads are of this kind, and TypeORM's `find` would spend
 * longer on building the statement than PostgreSQL does on running it.
 */
export async function selectRows<Entity extends ObjectLiteral>(
  repository: Repository<Entity>,
  column: keyof Entity & string,
  ids: readonly string[],
  order: Order<Entity>,
): Promise<Entity[]> {
  const key = JSON.stringify([repository.metadata.name, column, order]);
  const statement = statements.get(key) ?? statementFor(repository, column, order);
  statements.set(key, statement);
  const rows = await repository.query<Entity[]>(statement, [ids]);
  return rows.map((row) => Object.assign(repository.create(), row));
}

function statementFor<Entity extends ObjectLiteral>(
  { metadata }: Repository<Entity>,
  column: string,
  order: Order<Entity>,
): string {
  const selected = metadata.columns
    .filter(({ isSelect }) => isSelect)
    .map(({ databaseName, propertyName }) => `"${databaseName}" AS "${propertyName}"`);
  const sorting = Object.entries(order).map(([property, direction]) => `"${property}" ${String(direction)}`);
  return `SELECT * FROM (SELECT ${selected.join(', ')} FROM "${metadata.tableName}") found WHERE "${column}" = ANY($1)
    ${sorting.length > 0 ? `ORDER BY ${sorting.join(', ')}` : ''}`;
}
