import { mkdir, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { findProgram } from '../sandbox/find-program';

export const RESULTS_FOLDER = 'results';

/**
 * Loaded by every Node process of a check, so it is written for old versions too. It acts only in a test runner,
 * and then takes itself out of the environment: a runner that a test starts is part of that test.
 */
const NODE_LISTENER = String.raw`'use strict';
const fs = require('fs');
const path = require('path');
const { argv, env } = process;
const results = path.join(__dirname, '${RESULTS_FOLDER}', Date.now() + '-' + process.pid + '-' + Math.random() + '.json');
const program = argv[1] && fs.existsSync(argv[1]) ? fs.realpathSync(argv[1]) : argv[1] || '';
const STUCK = new Error('Nothing is left that could end this test.');
const has = (option) => argv.slice(2).some((word) => option.test(word));

function withdraw() {
  env.NODE_OPTIONS = (env.NODE_OPTIONS || '').split(env.COUNTERSIGN_LISTENER).join('').trim();
  env.PATH = (env.PATH || '').split(path.delimiter).filter((folder) => folder !== path.join(__dirname, 'bin')).join(path.delimiter);
  delete env.COUNTERSIGN_LISTENER;
  delete env.COUNTERSIGN_TEST_FILES;
  delete env.COUNTERSIGN_FAILURES;
}

function addOptions(...options) {
  argv.splice(argv.includes('--') ? argv.indexOf('--') : argv.length, 0, ...options);
  withdraw();
}

function listenToMocha(runner) {
  const testResults = [];
  const note = (status) => (test, error) => {
    if (error === STUCK) return note('pending')(test);
    const titles = test.titlePath ? test.titlePath() : [test.fullTitle()];
    const values = error && error.expected !== undefined ? require('util').inspect({ expected: error.expected, actual: error.actual }) : '';
    const failureMessages = error ? [String(error.stack || error), values] : [];
    const result = { title: titles.pop(), ancestorTitles: titles, status, duration: test.duration, failureMessages };
    testResults.push({ name: test.file || '', assertionResults: [result] });
  };
  runner.on('pass', note('passed')).on('fail', note('failed')).on('pending', note('pending'));
  runner.prependListener('end', () => fs.writeFileSync(results, JSON.stringify({ testResults })));
  withdraw();
}

// All files have been loaded by now, so their root hooks still run. One without tests of its own may serve any other.
function narrowMocha(root, files) {
  const suites = [root];
  for (const suite of suites) suites.push(...suite.suites);
  const isIn = (test, file) => String(test.file).endsWith('/' + file);
  const hasTests = (file) => suites.some((suite) => suite.tests.some((test) => isIn(test, file)));
  if (!files.every(hasTests)) return;
  for (const suite of suites) suite.tests = suite.tests.filter((test) => files.some((file) => isIn(test, file)));
}

// Mocha would give up at a failure that comes after its test's end, and the tests behind it would show nothing.
function persevere(runner) {
  runner.abort = () => runner;
  // A test that fails leaves its server open.
  runner.on('end', () => setTimeout(() => process.exit(), 100).unref());
  for (const suites = [runner.suite]; suites.length > 0; ) suites.push(...suites.pop().bail(false).suites);
}

// A failure that a server catches leaves its test to wait for the time limit. An idle process need not.
function endStuckTests(runner) {
  const isPassive = (name) => /^(TCP(Server|Socket)?|Pipe|TTY)Wrap$/.test(name);
  let last = {};
  setInterval(() => {
    const test = runner.currentRunnable;
    const { user, system } = process.cpuUsage();
    const others = process.getActiveResourcesInfo().filter((name) => !isPassive(name));
    const isIdle = test === last.test && user + system - last.used < 1000 && others.join() === 'Timeout';
    last = { test, used: user + system, idle: isIdle ? last.idle + 1 : 0 };
    if (last.idle === 2 && test.type === 'test' && !test.state && test.timeout() > 0) test.callback(STUCK);
  }, 10).unref();
}

// Mocha takes one reporter, which is the project's. Its runner is known by its first event.
function awaitMocha() {
  const { prototype } = require('events');
  const { emit } = prototype;
  prototype.emit = function (event) {
    if (event === 'start' && this.suite && this.suite.root) {
      prototype.emit = emit;
      if (env.COUNTERSIGN_TEST_FILES) narrowMocha(this.suite, JSON.parse(env.COUNTERSIGN_TEST_FILES));
      if (env.COUNTERSIGN_FAILURES) persevere(this);
      if (env.COUNTERSIGN_FAILURES === 'alone' && process.getActiveResourcesInfo) endStuckTests(this);
      listenToMocha(this);
    }
    return emit.apply(this, arguments);
  };
}

if (!env.COUNTERSIGN_LISTENER) {
  // A worker of a runner that is listened to already.
} else if (env.NODE_TEST_CONTEXT) {
  withdraw();
} else if (/\/(jest(-cli)?\/bin\/jest|react-scripts\/scripts\/test)(\.js)?$/.test(program)) {
  if (!has(/^--(json|outputFile|listTests|showConfig)/)) addOptions('--json', '--outputFile=' + results);
} else if (/\/vitest\/(vitest\.mjs|dist\/cli\.js)$/.test(program)) {
  const shown = has(/^--reporter/) ? [] : ['--reporter=default'];
  if (!has(/^(list$|bench$|--outputFile(=|$|\.json))/)) addOptions(...shown, '--reporter=json', '--outputFile.json=' + results);
} else if (/\/mocha\/(bin\/_?mocha|lib\/cli\/cli)(\.c?js)?$/.test(program)) {
  awaitMocha();
}
`;

/** A script that sets NODE_OPTIONS for its runner drops the listener, so the way to Node puts it back. */
const NODE_SHIM = `#!/bin/sh
PATH=$(IFS=:; set -f; for folder in $PATH; do [ "$folder" = "\${0%/*}" ] || printf '%s:' "$folder"; done)
case "$NODE_OPTIONS" in *"$COUNTERSIGN_LISTENER"*) ;; *) export NODE_OPTIONS="$NODE_OPTIONS $COUNTERSIGN_LISTENER" ;; esac
node=$(PATH=\${PATH%:}; command -v node) || { echo 'node: not found' >&2; exit 127; }
PATH=\${0%/*}:\${PATH%:} exec "$node" "$@"
`;

/** Told to be quiet, Cargo names no test that passes. And it would leave out all that follows a program that fails. */
const CARGO_SHIM = `#!/bin/sh
PATH=$(IFS=:; set -f; for folder in $PATH; do [ "$folder" = "\${0%/*}" ] || printf '%s:' "$folder"; done)
PATH=\${PATH%:}
case " $1 $2 " in " test "* | " "[+-]*" test ") ;; *) exec cargo "$@" ;; esac
more=--no-fail-fast
for word; do
  shift
  case $word in -q | --quiet | --no-fail-fast) ;; test) set -- "$@" test $more; more= ;; *) set -- "$@" "$word" ;; esac
done
exec cargo "$@"
`;

export async function installListeners(
  folder: string,
  environment: Readonly<Record<string, string>>,
): Promise<void> {
  await Promise.all(['bin', RESULTS_FOLDER].map((name) => mkdir(join(folder, name), { recursive: true })));
  await writeFile(join(folder, 'listener.cjs'), NODE_LISTENER);
  await writeFile(join(folder, 'bin/node'), NODE_SHIM, { mode: 0o755 });
  if (findProgram('cargo', environment['PATH']))
    await writeFile(join(folder, 'bin/cargo'), CARGO_SHIM, { mode: 0o755 });
}

/** What tells a listener to leave out the tests of other files. */
export function wantingOnly(testFiles?: readonly string[] | null): Record<string, string> {
  return testFiles ? { COUNTERSIGN_TEST_FILES: JSON.stringify(testFiles) } : {};
}

export interface Manner {
  /** Most of its tests are meant to fail, and no one will read why. */
  readonly expectsFailures?: boolean;
  /** A test may be waiting for one of these. */
  readonly hasServices: boolean;
}

/**
 * Where pytest writes, below a folder. It leaves a variable that is not set as it stands, and sets this one for what
 * a test starts, whose report so goes elsewhere.
 */
export const PYTEST_REPORT = '$PYTEST_CURRENT_TEST/pytest.xml';

/**
 * What makes test runners name each test, however the project calls them. The folders are as the command sees them.
 * node:test prints its tests anyway, and Maven and Gradle write reports.
 */
export function listenerVariables(
  { folder, pytestFolder }: { folder: string; pytestFolder: string | null },
  environment: Readonly<Record<string, string>>,
  { expectsFailures, hasServices }: Manner,
): Record<string, string> {
  const after = (name: string, more: string): string => `${environment[name] ?? ''} ${more}`.trim();
  // pytest takes many times as long to explain a failure as to run the test.
  const traceback = expectsFailures ? ' --tb=native' : '';
  const listener = `--require ${JSON.stringify(join(folder, 'listener.cjs'))}`;
  return {
    COUNTERSIGN_LISTENER: listener,
    NODE_OPTIONS: after('NODE_OPTIONS', listener),
    PATH: [join(folder, 'bin'), environment['PATH']].join(delimiter),
    ...(expectsFailures && { COUNTERSIGN_FAILURES: hasServices ? 'expected' : 'alone' }),
    ...(pytestFolder !== null && {
      PYTEST_ADDOPTS: after(
        'PYTEST_ADDOPTS',
        JSON.stringify(`--junitxml=${join(pytestFolder, PYTEST_REPORT)}`) + traceback,
      ),
    }),
    // Only `go test` knows the flag by this name, so other commands pass over it.
    GOFLAGS: after('GOFLAGS', '-test.v=true'),
  };
}
