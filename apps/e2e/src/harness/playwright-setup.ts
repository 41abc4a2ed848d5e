import { whyNoBrowserTests } from './find-browser';
import { beginTestRun } from './test-run';

export default async function setUp(): Promise<(() => Promise<void>) | undefined> {
  const obstacle = whyNoBrowserTests();
  if (obstacle === null) return beginTestRun(['server', 'cli', 'web']);
  if (process.env['CI']) throw new Error(obstacle);
  console.warn(`The browser tests are skipped. ${obstacle}`);
  return undefined;
}
