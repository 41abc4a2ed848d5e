import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { type Benchmark, inTurns, range } from '../benchmark.ts';
import type { Product } from '../product.ts';

const EXPRESS = 'express@5.1.0';
const ROUNDS = 3;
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
    const { id } = await product.addProject({
      '.gitignore': 'node_modules\n',
      'package.json': manifest,
      'package-lock.json': readFileSync(path.join(cwd, 'package-lock.json'), 'utf8'),
    });
    await setUpSession(product, id);

    const [value, installed] = await inTurns(
      range(ROUNDS),
      async () => {
        if ((await setUpSession(product, id)).includes('added')) throw new Error('A later session ran npm.');
      },
      () => npm('ci', '--prefer-offline'),
    );
    const baseline = { label: 'a warm `npm ci`', value: installed };
    return [{ label: 'A later session', value, unit: 'ms', baseline, maxRatio: 0.15 }];
  },
};

/** Returns what setup printed. */
async function setUpSession(product: Product, projectId: string): Promise<string> {
  const { session } = await product.until<Setups>(
    SETUP,
    { id: await product.startSession(projectId) },
    (data) => data.session.validations.some(({ status }) => status !== 'QUEUED' && status !== 'RUNNING'),
  );
  const [setup] = session.validations;
  if (setup?.status !== 'PASSED') throw new Error(`Setup did not pass: ${setup?.stderr ?? ''}`);
  return setup.stdout;
}
