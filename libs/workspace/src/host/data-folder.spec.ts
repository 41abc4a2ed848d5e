import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { DataFolder } from './data-folder';

describe('DataFolder', () => {
  let parent;
  let folder;

  beforeEach(() => {
    delete process.env.COUNTERSIGN_TOKEN;
    parent = mkdtempSync(path.join(tmpdir(), 'data-folder-'));
    folder = new DataFolder(path.join(parent, 'home'));
  });
  afterEach(() => rmSync(parent, { recursive: true }));

  it('gives callers that race one token, which only the owner can read', async () => {
    const tokens = await Promise.all(Array.from({ length: 8 }, () => folder.operatorToken()));
    expect([...new Set(tokens)]).toEqual([expect.stringMatching(/^cs_[0-9a-f]{48}$/)]);
    expect(statSync(folder.path('token')).mode & 0o777).toBe(0o600);
    expect(statSync(folder.root).mode & 0o777).toBe(0o700);
  });

  it('prefers the token in the environment', async () => {
    process.env.COUNTERSIGN_TOKEN = 'mine';
    expect(await folder.operatorToken()).toBe('mine');
  });

  it('says what to do when the folder cannot be made', () => {
    writeFileSync(path.join(parent, 'file'), '');
    expect(() => new DataFolder(path.join(parent, 'file'))).toThrow('Set COUNTERSIGN_HOME');
  });

  it('reads config.yml, which is optional', async () => {
    expect(await folder.readSettings()).toMatchObject({ sandbox: { mode: 'auto' } });
    writeFileSync(folder.path('config.yml'), '\uFEFFsandbox: required\r\n');
    expect(await folder.readSettings()).toMatchObject({ sandbox: { mode: 'required' } });
  });

  it('has one claim at a time, and names its server', async () => {
    const claim = await folder.claim();
    expect(await folder.claim()).toBeNull();
    expect(await folder.runningServer()).toBeNull();
    await claim.announce('http://127.0.0.1:1');
    expect(await folder.runningServer()).toEqual({ url: 'http://127.0.0.1:1', pid: process.pid });
    await claim.release();
    expect(folder.isClaimed()).toBe(false);
  });

  it('ignores the record of a server that was killed', async () => {
    writeFileSync(
      folder.path('server.json'),
      JSON.stringify({ url: 'http://127.0.0.1:1', pid: process.pid }),
    );
    expect(await folder.runningServer()).toBeNull();
  });
});
