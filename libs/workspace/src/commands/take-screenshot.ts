import { CountersignError, truncate } from '@countersign/core';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { findProgram } from '../sandbox/find-program';
import { runCommand, type RunControls } from './run-command';

const BROWSERS = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chromium-headless-shell',
  ...['Chromium', 'Google Chrome'].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
];

const FLAGS = [
  '--headless',
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--no-proxy-server',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--hide-scrollbars',
  '--virtual-time-budget=5000',
];

/** A PNG of a page, from the machine's own browser with an empty profile. */
export async function takeScreenshot(
  { url, width, height }: { url: URL; width: number; height: number },
  controls: RunControls,
): Promise<Buffer> {
  const browser = findBrowser();
  const folder = await mkdtemp(path.join(tmpdir(), 'countersign-shot-'));
  const file = path.join(folder, 'page.png');
  let printed = '';
  try {
    const { error } = await runCommand({
      ...controls,
      onOutput: (_, text) => (printed += text),
      cwd: folder,
      command: [
        browser,
        ...FLAGS,
        // Chromium does not start as root with its own sandbox.
        ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
        // The page is an agent's work, so it may load from its own address and from no other.
        `--host-resolver-rules=MAP ${url.host} ${url.host}, MAP * ~NOTFOUND`,
        `--user-data-dir=${path.join(folder, 'profile')}`,
        `--window-size=${width},${height}`,
        `--screenshot=${file}`,
        url.href,
      ],
    });
    return await readFile(file).catch((cause: unknown) => {
      const why = error ?? truncate(printed.trim().split('\n').at(-1) ?? '', 300);
      const message = `The browser made no screenshot. Check that the page opens. ${why}`;
      throw new CountersignError('UNAVAILABLE', message, { cause });
    });
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

function findBrowser(): string {
  const chosen = process.env['CHROME_BIN'];
  for (const name of chosen ? [chosen] : BROWSERS) {
    const program = findProgram(name, process.env['PATH']);
    if (program) return program;
  }
  throw new CountersignError(
    'UNAVAILABLE',
    'A screenshot needs Chromium or Chrome. Install one, or name its program in CHROME_BIN.',
  );
}
