export interface Column {
  table: string;
  name: string;
  type: string;
  required: boolean;
}

export const COLUMNS = `
  SELECT c.relname::text AS table, a.attname::text AS name, format_type(a.atttypid, NULL) AS type, a.attnotnull AS required
  FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
  WHERE c.relnamespace = current_schema()::regnamespace AND c.relkind = 'r' AND a.attnum > 0 AND NOT a.attisdropped
  ORDER BY 1, a.attnum`;

export type Scope = 'session' | 'project';

/** They record that something was, and have their own ways to forget. */
const APART = ['journal_heads', 'journal_entries', 'journal_payloads', 'memory_revisions', 'erasures'];
/** They go on naming a deleted session, whose row stays. */
const OUTLIVE_A_SESSION = ['sessions', 'chunks', 'undos'];
/** Columns that may be null, and still say whose the row is. */
const OWNERS = /\.(session|owner|project)_id$|^notifications\.question_id$|^chunk_evidence\.turn_id$/;
/** A memory that holds beyond the project stays. */
const NOT_OWNERS = ['memories.project_id'];

/**
 * Read from the database's own catalogue, so that a new table cannot be forgotten. A row goes with whatever one of
 * its `owners` names. A `pointer` to something that goes is set to null.
 */
export function linksOf(columns: readonly Column[], scope: Scope): { owners: Column[]; pointers: Column[] } {
  const links = columns.filter(
    ({ table, name, type }) =>
      type === 'uuid' &&
      name !== 'id' &&
      !APART.includes(table) &&
      !(scope === 'session' && OUTLIVE_A_SESSION.includes(table)),
  );
  const owns = ({ table, name, required }: Column): boolean =>
    !NOT_OWNERS.includes(`${table}.${name}`) && (required || OWNERS.test(`${table}.${name}`));
  return { owners: links.filter(owns), pointers: links.filter((link) => !owns(link)) };
}

/** The columns that keep a git object in its store. */
export function objectColumns(columns: readonly Column[]): Column[] {
  return columns.filter(({ name, type }) => type === 'text' && /(^|_)(commit|tree|head)$/.test(name));
}
