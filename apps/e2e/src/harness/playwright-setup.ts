import { findBrowser, NO_BROWSER } from './find-browser';
import { beginTestRun } from './test-run';

export default async function setUp(): Promise<(() => Promise<void>) | undefined> {
  if (findBrowser()) return beginTestRun(['server', 'cli', 'web']);
  if (process.env['CI']) throw new Error(NO_BROWSER);
  console.warn(`The browser tests are skipped. ${NO_BROWSER}`);
  return undefined;
}
