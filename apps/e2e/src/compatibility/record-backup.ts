import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir, hostname } from 'node:os';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Client } from 'pg';
import { FakeGithub } from '../forges/testing/fake-github';
import { createCountersign, ROOT } from '../harness';
import { startMockModel } from '../harness/mock-model';
import { PASSWORD } from '../team/testing/people';
import { FakeTelegram } from '../telegram/testing/fake-telegram';
import { BACKUPS, readArchive } from './testing/archive';
import { historyOptions, makeHistory, PERSON } from './testing/history';
import { READINGS } from './testing/readings';

const { version } = JSON.parse(readFileSync(path.join(ROOT, 'package.json'), 'utf8'));

const forge = new FakeGithub();
let model;
let telegram;
let countersign;

beforeAll(async () => {
  model = await startMockModel();
  telegram = await new FakeTelegram().start();
  await forge.start();
  countersign = await createCountersign(historyOptions({ model, telegram, forge }));
  // The test compares times as text.
  const client = new Client(countersign.databaseUrl);
  await client.connect();
  await client.query(`ALTER DATABASE ${client.database} SET timezone = 'UTC'`).finally(() => client.end());
  await countersign.start();
});
afterAll(async () => {
  await countersign.stop();
  await model.stop();
  await forge.stop();
  telegram.stop();
});

it(`records the backup of ${version}`, async () => {
  const { repository, clone } = await makeHistory(countersign, { model, telegram, forge });
  const file = path.join(countersign.userHome, 'backup.tar.gz');
  expect(await countersign.cli(['backup', file])).toMatchObject({ code: 0 });
  const readings = {};
  for (const [name, query] of Object.entries(READINGS)) {
    readings[name] = { query: query.replace(/\s+/g, ' '), answer: await countersign.graphql(query) };
  }

  // A new table fails here, until `makeHistory` uses the feature that fills it.
  expect(readArchive(file).emptyTables).toEqual([]);
  const bytes = gunzipSync(readFileSync(file));
  const ofThisMachine = [ROOT, `${homedir()}/`, JSON.stringify(hostname()), process.execPath];
  expect(ofThisMachine.filter((text) => bytes.includes(text))).toEqual([]);

  mkdirSync(BACKUPS, { recursive: true });
  copyFileSync(file, path.join(BACKUPS, `${version}.tar.gz`));
  repository.git('bundle', 'create', path.join(BACKUPS, `${version}.bundle`), '--all');
  clone.git('bundle', 'create', path.join(BACKUPS, `${version}-clone.bundle`), '--all');
  const record = {
    folder: repository.path,
    cloneFolder: clone.path,
    signIn: { name: PERSON, password: PASSWORD },
    readings,
  };
  writeFileSync(path.join(BACKUPS, `${version}.json`), `${JSON.stringify(record)}\n`);
});
