import path from 'node:path';
import type { Page, Request } from '@playwright/test';
import { axeFindings } from './accessibility';
import { expect, test } from './test';

/** A folder in which to save a picture of each stop, in every look. */
const SCREENSHOTS = process.env['COUNTERSIGN_SCREENSHOTS'];

const LOOKS = [
  { colorScheme: 'dark', width: 390, audited: true },
  { colorScheme: 'light', width: 390, audited: false },
  { colorScheme: 'dark', width: 1440, audited: false },
  { colorScheme: 'light', width: 1440, audited: true },
] as const;

/** Inspects whatever the page shows. Faults are soft, so that one tour reports them all. */
export class Tour {
  private readonly pending = new Set<Request>();

  constructor(private readonly page: Page) {
    page.on('request', (request) => this.pending.add(request));
    page.on('requestfinished', (request) => this.pending.delete(request));
    page.on('requestfailed', (request) => this.pending.delete(request));
    page.on('domcontentloaded', () => this.pending.clear());
  }

  inspectWithTabs(name: string): Promise<void> {
    return this.throughTabs((tab) => this.inspect(`${name} ${tab}`.trim()));
  }

  /** The page, and then each of its other tabs. */
  async throughTabs(visit: (tab: string) => Promise<void>): Promise<void> {
    await visit('');
    const tabs = this.page.locator('.tabs a');
    for (const label of (await tabs.allInnerTexts()).slice(1)) {
      const tab = tabs.filter({ hasText: label });
      await tab.click();
      await expect(tab).toHaveAttribute('aria-current', 'page');
      await visit(label);
    }
  }

  inspect(name: string): Promise<void> {
    return test.step(name, async () => {
      for (const { colorScheme, width, audited } of LOOKS.filter((look) => look.audited || SCREENSHOTS)) {
        await this.page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
        await this.page.setViewportSize({ width, height: 900 });
        await this.settle();
        const look = `${name} ${colorScheme} ${String(width)}`;
        if (audited)
          expect.soft([...(await axeFindings(this.page)), ...(await this.sideways())], look).toEqual([]);
        if (SCREENSHOTS) await this.save(path.join(SCREENSHOTS, look.toLowerCase().replace(/\W+/g, '-')));
      }
    });
  }

  async settle(): Promise<void> {
    await expect(this.page.locator('h1')).toBeAttached();
    await expect
      .poll(
        async () => {
          await this.page.evaluate(() => new Promise(requestAnimationFrame));
          return (await this.page.locator('cs-loading, [aria-busy=true]').count()) + this.pending.size;
        },
        { intervals: [50] },
      )
      .toBe(0);
    await expect(this.page.getByRole('button', { name: 'Try again' })).toHaveCount(0);
  }

  /** Code and graphs may scroll in a pane of their own. The page and its navigation may not. */
  private sideways(): Promise<string[]> {
    return this.page
      .locator('html, nav, dialog')
      .evaluateAll((all) =>
        all
          .filter((element) => element.scrollWidth > element.clientWidth)
          .map((element) => `Scrolls sideways: ${element.ariaLabel ?? element.tagName}`),
      );
  }

  private async save(file: string): Promise<void> {
    const fullPage = (await this.page.getByRole('dialog').count()) === 0;
    await this.page.screenshot({ path: `${file}.png`, fullPage });
  }
}
