import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Page } from 'playwright-core';
import { build } from '../../build/steps.ts';
import type { Product } from '../product.ts';

const BROWSERS = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];

/** Gives `work` a signed-in page with an empty cache. */
export async function inBrowser<Result>(
  product: Product,
  work: (page: Page) => Promise<Result>,
): Promise<Result> {
  await build(['web']);
  const { chromium } = await import('playwright-core');
  const browser = await chromium.launch({ executablePath: findBrowser() });
  try {
    return await work(
      await browser.newPage({ extraHTTPHeaders: { authorization: `Bearer ${product.token}` } }),
    );
  } finally {
    await browser.close();
  }
}

function findBrowser(): string {
  const folders = (process.env['PATH'] ?? '').split(path.delimiter);
  const candidates = folders.flatMap((folder) => BROWSERS.map((name) => path.join(folder, name)));
  const found = process.env['CHROME_BIN'] ?? candidates.find((file) => existsSync(file));
  if (!found) throw new Error('This benchmark needs Chromium or Chrome. Install one, or set CHROME_BIN.');
  return found;
}
