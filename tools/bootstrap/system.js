import { spawn } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import path from 'node:path';

/** Something the machine lacks. The message names the cause and the next step. */
export class SetupError extends Error {}

/**
 * Progress goes to standard error, because standard output may be a command's JSON.
 * @param {string} message
 * @returns {void}
 */
export function report(message) {
  process.stderr.write(`${message}\n`);
}

/** @returns {string[]} */
export function pathFolders() {
  return (process.env['PATH'] ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder));
}

/**
 * @param {string} file
 * @returns {boolean}
 */
export function isExecutable(file) {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/**
 * The full path of the first of these programs that is on PATH.
 * @param {...string} names
 * @returns {string | undefined}
 */
export function findOnPath(...names) {
  return names.flatMap((name) => pathFolders().map((folder) => path.join(folder, name))).find(isExecutable);
}

/**
 * Runs a program to its end and returns its standard output. A failure carries the end of all it printed.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 * @returns {Promise<string>}
 */
export function capture(program, args, options = {}) {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options });
    let stdout = '';
    let stderr = '';
    child.stdout?.on('data', (chunk) => (stdout += String(chunk)));
    child.stderr?.on('data', (chunk) => (stderr += String(chunk)));
    child.on('error', (error) => {
      reject(new SetupError(`Could not run ${program}: ${error.message}`));
    });
    child.on('close', (code) => {
      if (code === 0) resolve(stdout);
      else
        reject(new SetupError(`${path.basename(program)} failed:\n${(stdout + stderr).trim().slice(-3000)}`));
    });
  });
}
