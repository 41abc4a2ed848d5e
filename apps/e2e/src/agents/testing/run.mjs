// Installs the third-party programs, then runs their tests where only loopback can be reached.
import { spawnSync } from 'node:child_process';
import process from 'node:process';
import { installPinned, TESTED_PRESETS } from './install.ts';

const [config, ...jestArguments] = process.argv.slice(2);
const LOOPBACK_ONLY = ['unshare', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
const JEST = [
  ...[process.execPath, '--experimental-vm-modules', '--disable-warning=ExperimentalWarning'],
  ...['node_modules/jest/bin/jest.js', '-c', config],
];

const run = ([program, ...args], stdio) => spawnSync(program, args, { stdio }).status ?? 1;

for (const name of ['inspector', ...TESTED_PRESETS]) await installPinned(name);
const isolates = run([...LOOPBACK_ONLY, 'true'], 'ignore') === 0;
if (!isolates) process.stderr.write('The agents keep the network: a namespace needs root, unshare and ip.\n');
process.exitCode = run([...(isolates ? LOOPBACK_ONLY : []), ...JEST, ...jestArguments], 'inherit');
