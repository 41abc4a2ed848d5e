// Runs the fault test where it may mount small file systems, which vanish with it.
import { spawnSync } from 'node:child_process';
import process from 'node:process';

const OWN_MOUNTS = ['--mount', ...(process.getuid() === 0 ? [] : ['--map-root-user'])];
const JEST = [
  ...[process.execPath, '--experimental-vm-modules', '--disable-warning=ExperimentalWarning'],
  ...['node_modules/jest/bin/jest.js', '-c', 'apps/e2e/jest.faults.config.js', '--runInBand'],
];

const { status, error } = spawnSync('unshare', [...OWN_MOUNTS, ...JEST], { stdio: 'inherit' });
if (error) process.stderr.write('The fault test needs Linux and its unshare command.\n');
process.exitCode = status ?? 1;
