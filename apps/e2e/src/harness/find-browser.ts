import { existsSync } from 'node:fs';
import path from 'node:path';
import { FOR_BLACK_BOX, lacking } from '@countersign/test-programs';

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

/** Null when they can run. */
export function whyNoBrowserTests(): string | null {
  if (!findBrowser())
    return 'No Chromium or Chrome was found. Install one, or name its program in CHROME_BIN.';
  const lacks = lacking(...FOR_BLACK_BOX);
  return lacks.length > 0 ? `They need ${lacks.join(' and ')}.` : null;
}

export function findBrowser(): string | undefined {
  const chosen = process.env['CHROME_BIN'];
  const folders = (process.env['PATH'] ?? '').split(path.delimiter);
  const onPath = PROGRAMS.flatMap((program) => folders.map((folder) => path.join(folder, program)));
  return (chosen ? [chosen] : [...onPath, ...MAC_APPS]).find((file) => existsSync(file));
}
