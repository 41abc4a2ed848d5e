import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { Client } from 'pg';

function databaseUrlOf({ databaseUrl, home }) {
  if (databaseUrl) return databaseUrl;
  const password = readFileSync(path.join(home, 'database/password'), 'utf8').trim();
  const port = readFileSync(path.join(home, 'database/data/postmaster.pid'), 'utf8').split('\n')[3];
  return `postgres://countersign:${password}@127.0.0.1:${port}/postgres`;
}

export async function sql(countersign, text, values = []) {
  const client = new Client(databaseUrlOf(countersign));
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}

export function storesOf({ home }) {
  const folder = path.join(home, 'stores');
  return existsSync(folder) ? readdirSync(folder).map((name) => path.join(folder, name)) : [];
}

/** The tables with a row that holds the text, the job queue's too. */
export async function tablesWith(countersign, text) {
  const tables = await sql(
    countersign,
    "SELECT oid::regclass::text AS name FROM pg_class WHERE relkind = 'r' AND relnamespace IN ('public'::regnamespace, 'pgboss'::regnamespace)",
  );
  const selects = tables.map(
    ({ name }) => `SELECT '${name}' AS name FROM ${name} t WHERE strpos(t::text, $1) > 0`,
  );
  return (await sql(countersign, `${selects.join(' UNION ')} ORDER BY 1`, [text])).map(({ name }) => name);
}

/** The files of the data folder that hold the text, and the stores with an object that does. */
export function filesWith(countersign, text) {
  const { stdout } = spawnSync('grep', ['-rlaF', '-D', 'skip', text, '.'], {
    cwd: countersign.home,
    encoding: 'utf8',
  });
  const inObjects = storesOf(countersign).filter((store) =>
    execFileSync('git', ['cat-file', '--batch', '--batch-all-objects'], {
      cwd: store,
      maxBuffer: 2 ** 28,
    }).includes(text),
  );
  return [
    ...stdout.split('\n').filter(Boolean),
    ...inObjects.map((store) => `objects of ${path.basename(store)}`),
  ];
}

export async function tracesOf(countersign, text) {
  return [...(await tablesWith(countersign, text)), ...filesWith(countersign, text)];
}

export async function journalFaults(countersign) {
  return (await countersign.graphql('{ verifyJournal { faults } }')).verifyJournal.faults;
}
