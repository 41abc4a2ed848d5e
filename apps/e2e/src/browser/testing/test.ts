import type { Page } from '@playwright/test';
import { expect, test as base } from '../../harness/browser';
import { axeFindings } from './accessibility';
import { InboxPage } from './inbox-page';
import { ProjectsPage } from './projects-page';
import { SessionPage } from './session-page';
import { SessionsPage } from './sessions-page';
import { Shop } from './shop';

interface Fixtures {
  /** Set to false, with `test.use`, for a browser that has no cookie. */
  signedIn: boolean;
  /** Console errors that the test provokes on purpose. */
  expectedErrors: RegExp | undefined;
  shop: Shop;
  inbox: InboxPage;
  projectsPage: ProjectsPage;
  sessionPage: SessionPage;
  sessionsPage: SessionsPage;
}

export { expect };

/** Its `page` is signed in, and fails the test on a console error or on a request to another host. */
export const test = base.extend<Fixtures>({
  signedIn: [true, { option: true }],
  expectedErrors: [undefined, { option: true }],
  baseURL: ({ countersign }, use) => use(countersign.url),
  page: async ({ page, countersign, signedIn, expectedErrors }, use) => {
    const { host } = new URL(countersign.url);
    const faults: string[] = [];
    const noteHost = (url: string): void => {
      if (![host, ''].includes(new URL(url).host)) faults.push(`A request went to ${url}`);
    };
    page.on('request', (request) => {
      noteHost(request.url());
    });
    page.on('websocket', (socket) => {
      noteHost(socket.url());
    });
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => {
      if (message.type() === 'error' && !expectedErrors?.test(message.text())) faults.push(message.text());
    });
    if (signedIn) {
      const { createSignInLink } = (await countersign.graphql('mutation { createSignInLink }')) as {
        createSignInLink: string;
      };
      await page.request.get(createSignInLink);
    }
    await use(page);
    expect(faults).toEqual([]);
  },
  shop: ({ countersign }, use) => use(new Shop(countersign)),
  inbox: ({ page }, use) => use(new InboxPage(page)),
  projectsPage: ({ page }, use) => use(new ProjectsPage(page)),
  sessionPage: ({ page }, use) => use(new SessionPage(page)),
  sessionsPage: ({ page }, use) => use(new SessionsPage(page)),
});

/** No axe finding and no sideways scrolling: in light on a desktop, and in dark on a phone. */
export async function expectAccessible(page: Page): Promise<void> {
  for (const [colorScheme, width] of [
    ['dark', 390],
    ['light', 1440],
  ] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await page.setViewportSize({ width, height: 900 });
    expect(await axeFindings(page)).toEqual([]);
    expect(
      await page.locator('html').evaluate((root) => root.scrollWidth - root.clientWidth),
    ).toBeLessThanOrEqual(0);
  }
}
