import { beginTestRun } from './test-run';

declare global {
  /** Jest's global setup and teardown share nothing but globals. */
  var endTestRun: () => Promise<void>;
}

export default async function setUp(): Promise<void> {
  globalThis.endTestRun = await beginTestRun(['server', 'cli']);
}
