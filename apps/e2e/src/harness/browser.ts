import { test as base } from '@playwright/test';
import { type Countersign, type CountersignOptions, startCountersign } from './countersign';
import { whyNoBrowserTests } from './find-browser';

interface Fixtures {
  /** Set with `test.use({ countersignOptions })`. */
  countersignOptions: CountersignOptions;
  /**
   * Set with `test.use` where a test looks only at what it made, and neither stops the server nor changes its
   * settings. It then gets a server that other tests with the same options have used.
   */
  sharesServer: boolean;
  /** By default a server of this test's own. What it printed is attached to a failure. */
  countersign: Countersign;
}

interface WorkerFixtures {
  skipWithoutBrowser: undefined;
  /** By their options. */
  sharedServers: Map<string, Countersign>;
}

export { expect } from '@playwright/test';

export const test = base.extend<Fixtures, WorkerFixtures>({
  skipWithoutBrowser: [
    async ({ browserName }, use) => {
      const obstacle = whyNoBrowserTests();
      base.skip(obstacle !== null, `${browserName}: ${obstacle}`);
      await use(undefined);
    },
    { scope: 'worker', auto: true },
  ],
  countersignOptions: [{}, { option: true }],
  sharesServer: [false, { option: true }],
  sharedServers: [
    // Playwright reads a fixture's needs from this pattern, and the linter refuses an empty one.
    async ({ browserName: _ }, use) => {
      const servers = new Map<string, Countersign>();
      await use(servers);
      await Promise.all([...servers.values()].map((server) => server.stop()));
    },
    { scope: 'worker' },
  ],
  countersign: async ({ countersignOptions, sharesServer, sharedServers }, use, info) => {
    const key = JSON.stringify(countersignOptions);
    const countersign =
      (sharesServer && sharedServers.get(key)) || (await startCountersign(countersignOptions));
    if (sharesServer) sharedServers.set(key, countersign);
    await use(countersign);
    if (!sharesServer) await countersign.stop();
    if (info.status !== info.expectedStatus) {
      await info.attach('server', { body: countersign.server.stdout + countersign.server.stderr });
    }
  },
});
