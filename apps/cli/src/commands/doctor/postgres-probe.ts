import { messageOf } from '@countersign/core';
import { DataFolder, OLDEST_POSTGRES, PrivateCluster } from '@countersign/workspace';
import pg from 'pg';
import { DATABASE_FOLDER } from '../../serve/database';
import { failed, type Finding, ok, warning } from './probe';

const TIMEOUT_MS = 5000;
const VARIABLE = 'COUNTERSIGN_DATABASE_URL';
const FACTS = `SELECT current_setting('server_version_num')::int / 10000 AS major,
  has_database_privilege(current_database(), 'CREATE') AS "mayCreate"`;

export function postgresProbe(): Promise<Finding> {
  const external = process.env[VARIABLE];
  return external ? probeExternal(external) : probePrivate();
}

async function probePrivate(): Promise<Finding> {
  const { madeBy, programs, running } = await PrivateCluster.inspect(new DataFolder().path(DATABASE_FOLDER));
  if (programs) {
    const state = running ? 'is running' : madeBy ? 'is stopped' : 'is made at the first start';
    return ok(`${programs.major}, in ${programs.folder}. Its database ${state}.`);
  }
  const missing = madeBy
    ? `The database opens only under PostgreSQL ${madeBy}, which is not installed.`
    : `No PostgreSQL ${OLDEST_POSTGRES} or later is installed.`;
  return warning(`${missing} The next start tries to fetch it. Without a network, install it yourself.`);
}

async function probeExternal(url: string): Promise<Finding> {
  // The URL may hold a password, so it is never shown.
  if (!/^postgres(?:ql)?:\/\//.test(url))
    return failed(`${VARIABLE} is no PostgreSQL address. Write it as postgres://USER:PASSWORD@HOST/DATABASE`);
  const client = new pg.Client({
    connectionString: url,
    connectionTimeoutMillis: TIMEOUT_MS,
    query_timeout: TIMEOUT_MS,
  });
  const place = `${client.host}:${client.port}/${client.database ?? ''}`;
  try {
    await client.connect();
    const [facts] = (await client.query<{ major: number; mayCreate: boolean }>(FACTS)).rows;
    if (!facts || facts.major < OLDEST_POSTGRES)
      return failed(`The server at ${place} is too old. Use PostgreSQL ${OLDEST_POSTGRES} or later.`);
    return facts.mayCreate
      ? ok(`${facts.major}, at ${place}.`)
      : failed(
          `${client.user ?? 'Its user'} cannot create schemas in ${place}. Make that user the database's owner.`,
        );
  } catch (error) {
    // A name with several addresses fails once for each, under an error that has no message.
    const reason = messageOf(error instanceof AggregateError ? error.errors[0] : error);
    return failed(`Cannot use ${place} (${reason}). Start that server, or correct ${VARIABLE}.`);
  } finally {
    await client.end();
  }
}
