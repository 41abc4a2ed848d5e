import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Client } from 'pg';
import { PrivateCluster } from './private-cluster';

async function query(url, sql) {
  const client = new Client(url);
  await client.connect();
  try {
    return (await client.query(sql)).rows;
  } finally {
    await client.end();
  }
}

describe('PrivateCluster', () => {
  const root = mkdtempSync(path.join(tmpdir(), 'cluster-'));
  const folder = path.join(root, "a user's 資料 ".repeat(12), 'database');
  const userPath = process.env.PATH;

  beforeAll(async () => {
    const cluster = await PrivateCluster.start(folder);
    await query(cluster.url, "CREATE TABLE kept AS SELECT lower('É') AS letter");
    await cluster.stop();
  });
  afterEach(async () => {
    process.env.PATH = userPath;
    await PrivateCluster.stopAbandoned(folder);
  });
  afterAll(() => rmSync(root, { recursive: true }));

  it('keeps its data across starts, under a long path, and is gone after a stop', async () => {
    const cluster = await PrivateCluster.start(folder);
    expect(await query(cluster.url, 'TABLE kept')).toEqual([{ letter: 'é' }]);
    await cluster.stop();
    await expect(query(cluster.url, 'TABLE kept')).rejects.toThrow('ECONNREFUSED');
  });

  it('refuses a wrong password', async () => {
    const url = new URL((await PrivateCluster.start(folder)).url);
    url.password = 'wrong';
    await expect(query(url.href, 'TABLE kept')).rejects.toThrow('password authentication failed');
  });

  it('adopts a cluster that is still running', async () => {
    const first = await PrivateCluster.start(folder);
    expect((await PrivateCluster.start(folder)).url).toBe(first.url);
  });

  it('starts when the recorded process id has gone to another process', async () => {
    writeFileSync(path.join(folder, 'data/postmaster.pid'), `${process.ppid}\n\n\n1\n\n\n\nready\n`);
    expect(await query((await PrivateCluster.start(folder)).url, 'TABLE kept')).toHaveLength(1);
  });

  it('names the major version that made the cluster when it cannot be had', async () => {
    const file = path.join(folder, 'data/PG_VERSION');
    const recorded = readFileSync(file);
    writeFileSync(file, '3\n');
    process.env.PATH = '';
    process.env.XDG_CACHE_HOME = root;
    await expect(PrivateCluster.start(folder)).rejects.toThrow('opens only under PostgreSQL 3');
    delete process.env.XDG_CACHE_HOME;
    writeFileSync(file, recorded);
  });

  (process.getuid() === 0 ? it : it.skip)('runs for root without user namespaces', async () => {
    process.env.PATH = '';
    const fresh = await PrivateCluster.start(path.join(root, 'fresh'));
    const rows = await query(fresh.url, 'SELECT 1 AS one').finally(() => fresh.stop());
    expect(rows).toEqual([{ one: 1 }]);
    expect(await query((await PrivateCluster.start(folder)).url, 'TABLE kept')).toHaveLength(1);
  });
});
