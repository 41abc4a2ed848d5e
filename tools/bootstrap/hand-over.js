import { spawn } from 'node:child_process';
import { Socket } from 'node:net';
import { constants } from 'node:os';
import { isatty } from 'node:tty';
import { report } from './system.js';

const LIFELINE_VARIABLE = 'COUNTERSIGN_LIFELINE';
const LIFELINE_FD = 3;

/**
 * Runs this same script under another Node. Where it can, that one takes this process's place.
 * @param {string} node
 * @returns {void}
 */
export function relaunch(node) {
  const args = process.argv.slice(1);
  process.execve?.(node, [node, ...args]);
  standInFor(node, args, {
    env: { ...process.env, [LIFELINE_VARIABLE]: '1' },
    stdio: ['inherit', 'inherit', 'inherit', 'pipe'],
  });
}

/**
 * In a relaunched process: stop when the launcher is gone. Even SIGKILL closes its end of the pipe.
 * @returns {void}
 */
export function holdLifeline() {
  if (!process.env[LIFELINE_VARIABLE]) return;
  Reflect.deleteProperty(process.env, LIFELINE_VARIABLE);
  new Socket({ fd: LIFELINE_FD, readable: true, writable: false })
    .on('error', () => undefined)
    .on('close', () => process.kill(process.pid, 'SIGTERM'))
    .resume()
    .unref();
}

/**
 * Runs a program as if it were this process: it gets our signals, and we end the way that it ends.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 * @returns {void}
 */
export function standInFor(program, args, options = { stdio: 'inherit' }) {
  const child = spawn(program, args, options);
  // A terminal sends its keys' signals to the child too, and one Ctrl-C must not count as two.
  const fromKeys = [0, 1, 2].some(isatty) ? ['SIGINT', 'SIGQUIT'] : [];
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP'])) {
    process.on(signal, () => fromKeys.includes(signal) || child.kill(signal));
  }
  child.on('error', (error) => {
    report(`Could not run ${program}: ${error.message}`);
    process.exit(1);
  });
  child.on('exit', (code, signal) => {
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
    process.exit(signal ? 128 + constants.signals[signal] : code);
  });
}
