import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Benchmark, median, timed } from '../benchmark.ts';
import type { Product } from '../product.ts';

const EXPRESS = 'express@5.1.0';
const ROUNDS = 5;
const POLL_MS = 20;
/** Time for the next copy to be made, which would otherwise slow the baseline down. */
const PAUSE_MS = 2000;
const SETUP = 'query($id: ID!) { session(id: $id) { validations(kinds: [SETUP]) { status stdout stderr } } }';

interface Setups {
  session: { validations: { status: string; stdout: string; stderr: string }[] };
}

export const dependencies: Benchmark = {
  name: 'dependencies',
  description: `From asking for a later session until it has the dependencies of ${EXPRESS}'s own repository.`,
  async measure(product) {
    const cwd = path.join(product.folder, 'baseline');
    mkdirSync(cwd);
    const npm = (...args: string[]): string =>
      execFileSync('npm', [...args, '--no-audit', '--no-fund'], {
        cwd,
        env: product.env,
        encoding: 'utf8',
        stdio: 'pipe',
      });
    const manifest = npm('view', EXPRESS, 'dependencies', 'devDependencies', '--json');
    writeFileSync(path.join(cwd, 'package.json'), manifest);
    npm('install');
    const { id: projectId } = await product.addProject({
      '.gitignore': 'node_modules\n',
      'package.json': manifest,
      'package-lock.json': readFileSync(path.join(cwd, 'package-lock.json'), 'utf8'),
    });
    await setUpSession(product, projectId);

    const laterSession = async (): Promise<number> => {
      let id = '';
      const time = await timed(async () => (id = await setUpSession(product, projectId)));
      if (!existsSync(path.join(product.folder, 'data/workspaces', id, 'node_modules/mocha/package.json')))
        throw new Error('A later session lacks its dependencies.');
      const { session } = await product.graphql<Setups>(SETUP, { id });
      if (session.validations[0]?.stdout.includes('added')) throw new Error('A later session ran npm.');
      return time;
    };

    const sessions: number[] = [];
    const installs: number[] = [];
    while (sessions.length < ROUNDS) {
      await sleep(PAUSE_MS);
      installs.push(await timed(() => npm('ci', '--prefer-offline')));
      sessions.push(await laterSession());
    }
    const shared = { unit: 'ms', baseline: { label: 'a warm `npm ci`', value: median(installs) } };
    return [
      { ...shared, label: 'A later session', value: median(sessions), maxRatio: 0.15 },
      { ...shared, label: 'Once, straight after another', value: await laterSession() },
    ];
  },
};

/** Returns the session's id. */
async function setUpSession(product: Product, projectId: string): Promise<string> {
  const id = await product.startSession(projectId);
  const { session } = await product.until<Setups>(
    SETUP,
    { id },
    (data) => data.session.validations.some(({ status }) => status !== 'QUEUED' && status !== 'RUNNING'),
    POLL_MS,
  );
  const [setup] = session.validations;
  if (setup?.status !== 'PASSED') throw new Error(`Setup did not pass: ${setup?.stderr ?? ''}`);
  return id;
}
