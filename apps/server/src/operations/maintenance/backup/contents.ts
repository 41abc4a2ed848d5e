import path from 'node:path';
import { z } from 'zod';

const jobSchema = z.object({
  queue: z.string(),
  data: z.record(z.string(), z.unknown()),
  startAfter: z.string(),
});

/** What a backup says of its database, besides the rows. */
export const contentsSchema = z.object({
  migrations: z.array(z.string()),
  tables: z.array(z.object({ name: z.string(), columns: z.array(z.string()) })),
  sequences: z.array(z.object({ name: z.string(), value: z.string() })),
  jobs: z.array(jobSchema),
});

export type Contents = z.infer<typeof contentsSchema>;

export function contentsFile(folder: string): string {
  return path.join(folder, 'database.json');
}

/** A line for each row: a JSON array of its values in PostgreSQL's text form, which every major reads. */
export function rowsFile(folder: string, table: string): string {
  return path.join(folder, `${encodeURIComponent(table)}.jsonl`);
}

/** Who runs now says nothing later, and the stores in a backup hold all that the packs do. */
const NOT_KEPT = ['migrations', 'processes', 'process_reports', 'leases', 'packs'];

/** The tables of a backup, with their stored columns and those columns' types. */
export const TABLES = `
  SELECT c.relname::text AS name, array_agg(a.attname::text ORDER BY a.attnum) AS columns,
    array_agg(format_type(a.atttypid, a.atttypmod) ORDER BY a.attnum) AS types
  FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
  WHERE c.relnamespace = current_schema()::regnamespace AND c.relkind = 'r' AND c.relname <> ALL('{${NOT_KEPT.join()}}')
    AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = ''
  GROUP BY c.relname ORDER BY c.relname`;

export interface Table {
  name: string;
  columns: string[];
  types: string[];
}
