import { AxeBuilder } from '@axe-core/playwright';
import type { Page } from '@playwright/test';

/** What axe finds wrong with the page as it stands. */
export async function axeFindings(page: Page): Promise<string[]> {
  // For speed, axe is loaded once. Legacy mode spares a second page, which only frames need.
  const needsSecondPage = page.frames().length > 1;
  const isLoaded = !needsSecondPage && (await page.evaluate(() => 'axe' in window));
  const { violations } = await new AxeBuilder({ page, axeSource: isLoaded ? ';' : undefined })
    .setLegacyMode(!needsSecondPage)
    .options({ resultTypes: ['violations'] })
    .analyze();
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}
