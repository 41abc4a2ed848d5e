import { test as base } from '@playwright/test';
import { type Countersign, type CountersignOptions, startCountersign } from './countersign';
import { findBrowser, NO_BROWSER } from './find-browser';

interface Fixtures {
  /** Set with `test.use({ countersignOptions })`. */
  countersignOptions: CountersignOptions;
  /** A server of this test's own. What it printed is attached to a failure. */
  countersign: Countersign;
}

export { expect } from '@playwright/test';

export const test = base.extend<Fixtures, { skipWithoutBrowser: undefined }>({
  skipWithoutBrowser: [
    async ({ browserName }, use) => {
      base.skip(findBrowser() === undefined, `${browserName}: ${NO_BROWSER}`);
      await use(undefined);
    },
    { scope: 'worker', auto: true },
  ],
  countersignOptions: [{}, { option: true }],
  countersign: async ({ countersignOptions }, use, info) => {
    const countersign = await startCountersign(countersignOptions);
    await use(countersign);
    await countersign.stop();
    if (info.status !== info.expectedStatus) {
      await info.attach('server', { body: countersign.server.stdout + countersign.server.stderr });
    }
  },
});
