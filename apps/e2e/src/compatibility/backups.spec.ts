import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { Client, escapeIdentifier } from 'pg';
import { mutate } from '../api/testing/sessions';
import { createCountersign, createFolder, Repository } from '../harness';
import { journalFaults } from '../life/testing/traces';
import { post } from '../team/testing/people';
import { BACKUPS, readArchive } from './testing/archive';

const OF_THE_INSTALLATION =
  /^(journal_|ended_cookies|erasures|telegram_|credentials|people|sign_in_attempts|shared_secrets|pause|tallies|memories|memory_revisions)/;

const versions = readdirSync(BACKUPS)
  .filter((name) => name.endsWith('.tar.gz'))
  .map((name) => path.basename(name, '.tar.gz'));

describe.each(versions)('the backup of %s', (version) => {
  const file = path.join(BACKUPS, `${version}.tar.gz`);
  const { folder, cloneFolder, signIn, readings } = JSON.parse(
    readFileSync(path.join(BACKUPS, `${version}.json`), 'utf8'),
  );
  const { tables, emptyTables, sequences } = readArchive(file);
  let countersign;
  let client;

  beforeAll(async () => {
    countersign = await createCountersign();
    expect(await countersign.cli(['restore', file])).toMatchObject({ code: 0, stderr: '' });
    client = new Client(countersign.databaseUrl);
    await client.connect();
    await client.query("SET timezone = 'UTC'; SET datestyle = 'ISO'");
  });
  afterAll(() => client.end());

  it('has rows in every table', () => {
    expect(emptyTables).toEqual([]);
  });

  // Before the first start, which removes what has expired since.
  describe('restored and migrated', () => {
    it.each(tables)('keeps every value of $name', async ({ name, columns, rows }) => {
      const values = columns.map((column) => `${escapeIdentifier(column)}::text`).join(', ');
      const { rows: lost } = await client.query(
        `SELECT jsonb_array_elements($1) AS row
         EXCEPT ALL SELECT to_jsonb(ARRAY[${values}]) FROM ${escapeIdentifier(name)}`,
        [JSON.stringify(rows)],
      );
      expect(lost).toEqual([]);
    });

    it('gives out no number twice', async () => {
      for (const { name, value } of sequences) {
        const { rows } = await client.query('SELECT nextval($1) > $2 AS fresh', [name, value]);
        expect({ name, ...rows[0] }).toEqual({ name, fresh: true });
      }
    });
  });

  describe('served', () => {
    const oldFolders = new Map<string, string>();

    // Receipts live in a repository, which cannot go back to the temporary folder that it was in.
    async function unbundle(name, oldFolder) {
      const repository = new Repository(createFolder('repository'));
      repository.git('init', '--initial-branch', 'unborn');
      repository.git('fetch', path.join(BACKUPS, `${name}.bundle`), 'refs/*:refs/*');
      repository.git('switch', 'main');
      const moved = [repository.path, oldFolder];
      await client.query('UPDATE projects SET path = $1, root = $1 WHERE path = $2', moved);
      await client.query(
        "UPDATE repositories SET location = $1 || '/.git' WHERE location = $2 || '/.git'",
        moved,
      );
      oldFolders.set(repository.path, oldFolder);
    }

    beforeAll(async () => {
      await unbundle(version, folder);
      if (cloneFolder) await unbundle(`${version}-clone`, cloneFolder);
      await countersign.start();
    });
    afterAll(() => countersign.stop());

    it.each(Object.keys(readings))('reads the %s as that version did', async (name) => {
      let answer = JSON.stringify(await countersign.graphql(readings[name].query));
      for (const [now, then] of oldFolders) answer = answer.replaceAll(now, then);
      expect(JSON.parse(answer)).toEqual(readings[name].answer);
    });

    it('lets a person sign in with their password', async () => {
      expect((await post(countersign.url, '/auth/sign-in', signIn)).ok).toBe(true);
    });

    // Last, and here because it has rows in every table.
    it('lets each ended session be deleted, and then each project be removed, with nothing left', async () => {
      const rows = async (text) => (await client.query(text)).rows;
      for (const { id } of await rows(
        "SELECT id FROM work_packages WHERE status IN ('ACTIVE', 'WAITING', 'IN_REVIEW')",
      ))
        await mutate(countersign, 'cancelWorkPackage', 'WorkPackageInput', { workPackageId: id });
      for (const { id } of await rows('SELECT id FROM sessions WHERE ended_at IS NOT NULL'))
        await mutate(countersign, 'deleteSession', 'SessionInput', { sessionId: id }, 'sessions');
      for (const { query } of Object.values(readings)) await countersign.graphql(query);
      expect(await journalFaults(countersign)).toEqual([]);

      for (const { id: projectId } of await rows('SELECT id FROM projects'))
        await mutate(
          countersign,
          'removeProject',
          'RemoveProjectInput',
          { projectId, force: true },
          'sessions',
        );
      const filled = [];
      for (const { name } of tables)
        if ((await rows(`SELECT FROM ${escapeIdentifier(name)} LIMIT 1`)).length > 0) filled.push(name);
      expect(filled.filter((name) => !OF_THE_INSTALLATION.test(name))).toEqual([]);
      expect(await journalFaults(countersign)).toEqual([]);
    });
  });
});
