import { Injectable } from '@nestjs/common';
import pg from 'pg';
import { Database } from '../../platform/database/database';
import { ID_PATTERN } from '../../platform/database/find-by-prefix';
import { SidePool } from '../../platform/team/side-pool';
import { type Column, COLUMNS, linksOf, objectColumns, type Scope } from './ownership';

/** All rows that go with some sessions, or with a project. */
export interface Belongings {
  scope: Scope;
  /** Of the rows, and of what they were found from. */
  ids: string[];
  /** Those of them that may name a folder, a job or a line of the log. */
  notableIds: string[];
}

/** A transcript has far too many rows to keep their ids on record, and nothing is named by one. */
const NOT_NOTABLE = ['transcript_entries', 'checkpoints', 'change_batches', 'packs'];

const quoted = pg.escapeIdentifier;

/** SQL: whether the text names any id of `$1`. */
export function mentions(text: string): string {
  return `EXISTS (SELECT FROM regexp_matches(${text}, '${ID_PATTERN}', 'g') found WHERE found[1]::uuid = ANY($1))`;
}

/** Finds and deletes rows by what the catalogue says of their tables. See `linksOf`. */
@Injectable()
export class Rows {
  constructor(
    private readonly database: Database,
    private readonly pool: SidePool,
  ) {}

  async belongingTo(scope: Scope, rootIds: readonly string[]): Promise<Belongings> {
    const columns = await this.columns();
    const selects = [...this.ownerTests(columns, scope)]
      .filter(([table]) => hasId(columns, table))
      .map(
        ([table, test]) =>
          `SELECT id, ${pg.escapeLiteral(table)} AS table FROM ${quoted(table)} WHERE ${test}`,
      );
    // A notification names its subject only in the address that it links to, and a token its project only in its reach.
    selects.push(`SELECT id, 'notifications' FROM notifications WHERE ${mentions('path')}
      OR (path = '/debt' AND body IN (SELECT text FROM debts WHERE id = ANY($1)))`);
    selects.push(`SELECT id, 'agent_tokens' FROM agent_tokens WHERE ${mentions('reach::text')}`);
    const tables = new Map(rootIds.map((id) => [id, '']));
    for (let found = [...rootIds]; found.length > 0;) {
      const rows = await this.database.query<{ id: string; table: string }>(selects.join(' UNION '), [found]);
      found = rows.map(({ id }) => id).filter((id) => !tables.has(id));
      for (const { id, table } of rows) tables.set(id, table);
    }
    const ids = [...tables.keys()];
    return { scope, ids, notableIds: ids.filter((id) => !NOT_NOTABLE.includes(tables.get(id) ?? '')) };
  }

  /** Whatever looks like a git object's id, in any column. */
  async objectsNamedBy({ scope, ids }: Belongings): Promise<Set<string>> {
    const columns = await this.columns();
    const selects = [...this.ownerTests(columns, scope)].map(([table, test]) => {
      const texts = columns
        .filter((each) => each.table === table && each.type !== 'bytea')
        .map(({ name }) => quoted(name));
      return `SELECT (regexp_matches(ROW(${texts.join()})::text, '[0-9a-f]{40,64}', 'g'))[1] AS id FROM ${quoted(table)} WHERE ${test}`;
    });
    return new Set(
      (await this.database.query<{ id: string }>(selects.join(' UNION '), [ids])).map(({ id }) => id),
    );
  }

  /**
   * The objects that a repository's store must keep for the rows, apart from those of the sessions `without`.
   * A purge asks while it keeps others waiting, who may hold every usual connection.
   */
  async objectsInUse(repositoryId: string, without: readonly string[] = []): Promise<string[]> {
    const columns = await this.pool.query<Column>(COLUMNS);
    const has = (table: string, name: string): boolean =>
      columns.some((each) => each.table === table && each.name === name);
    const selects = objectColumns(columns).map(({ table, name }) => {
      const sessionId = table === 'sessions' ? 'id' : has(table, 'session_id') ? 'session_id' : 'NULL::uuid';
      const projectId = has(table, 'project_id') ? 'project_id' : 'NULL::uuid';
      const stays = table === 'sessions' && name === 'landed_commit' ? 'deleted_at IS NULL' : 'true';
      return `SELECT ${quoted(name)} AS object, ${sessionId} AS session_id, ${projectId} AS project_id FROM ${quoted(table)} WHERE ${stays}`;
    });
    const rows = await this.pool.query<{ object: string }>(
      `SELECT DISTINCT object FROM (${selects.join(' UNION ALL ')}) named
       LEFT JOIN sessions ON sessions.id = named.session_id
       LEFT JOIN projects ON projects.id = coalesce(named.project_id, sessions.project_id)
       WHERE coalesce(projects.repository_id = $1, true) AND coalesce(named.session_id <> ALL($2), true)
         AND object ~ '^[0-9a-f]{40,64}$'`,
      [repositoryId, without],
    );
    return rows.map(({ object }) => object);
  }

  /** In one statement, so that foreign keys are checked only once all have gone. */
  async delete({ scope, ids }: Belongings): Promise<void> {
    const columns = await this.columns();
    // The row of a deleted session stays, and so may what points to it.
    for (const { table, name } of linksOf(columns, scope).pointers) {
      const [column, stays] = [
        quoted(name),
        scope === 'session' ? 'SELECT id FROM sessions WHERE id = ANY($1)' : 'SELECT NULL::uuid WHERE false',
      ];
      await this.database.query(
        `UPDATE ${quoted(table)} SET ${column} = NULL WHERE ${column} = ANY($1) AND ${column} NOT IN (${stays})`,
        [ids],
      );
    }
    const tests = this.ownerTests(columns, scope);
    if (scope === 'project') tests.set('repositories', 'false');
    const deletes = [...tests].map(([table, test], index) => {
      const byId = hasId(columns, table) ? ' OR id = ANY($1)' : '';
      return `gone_${index} AS (DELETE FROM ${quoted(table)} WHERE ${test}${byId})`;
    });
    await this.database.query(`WITH ${deletes.join(', ')} SELECT`, [ids]);
  }

  /** By table, the SQL that picks the rows which an id of `$1` owns. */
  private ownerTests(columns: readonly Column[], scope: Scope): Map<string, string> {
    const byTable = Map.groupBy(linksOf(columns, scope).owners, ({ table }) => table);
    return new Map(
      [...byTable].map(([table, links]) => [
        table,
        links.map(({ name }) => `${quoted(name)} = ANY($1)`).join(' OR '),
      ]),
    );
  }

  private columns(): Promise<Column[]> {
    return this.database.query<Column>(COLUMNS);
  }
}

function hasId(columns: readonly Column[], table: string): boolean {
  return columns.some((column) => column.table === table && column.name === 'id' && column.type === 'uuid');
}
