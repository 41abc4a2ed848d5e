import { existsSync } from 'node:fs';
import path from 'node:path';

// The headless shell comes first, because a page costs it far less.
const PROGRAMS = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
];
const MAC_APPS = ['Chromium', 'Google Chrome'].map(
  (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
);

export const NO_BROWSER = 'No Chromium or Chrome was found. Install one, or name its program in CHROME_BIN.';

export function findBrowser(): string | undefined {
  const chosen = process.env['CHROME_BIN'];
  const folders = (process.env['PATH'] ?? '').split(path.delimiter);
  const onPath = PROGRAMS.flatMap((program) => folders.map((folder) => path.join(folder, program)));
  return (chosen ? [chosen] : [...onPath, ...MAC_APPS]).find((file) => existsSync(file));
}
