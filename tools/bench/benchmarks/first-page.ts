import { existsSync } from 'node:fs';
import path from 'node:path';
import { build } from '../../build/steps.ts';
import type { Benchmark } from '../benchmark.ts';

const BROWSERS = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];

export const firstPage: Benchmark = {
  name: 'first-page',
  description: 'all that a browser with an empty cache downloads to show the inbox',
  async measure(product) {
    await build(['web']);
    const { chromium } = await import('playwright-core');
    const browser = await chromium.launch({ executablePath: findBrowser() });
    try {
      const page = await browser.newPage({ extraHTTPHeaders: { authorization: `Bearer ${product.token}` } });
      const sizes: Promise<{ responseBodySize: number }>[] = [];
      page.on('requestfinished', (request) => sizes.push(request.sizes()));
      await page.goto(product.url, { waitUntil: 'networkidle' });
      await page.getByRole('heading', { name: 'Inbox', exact: true }).waitFor();
      const bytes = (await Promise.all(sizes)).reduce((sum, size) => sum + size.responseBodySize, 0);
      const baseline = { label: 'the aim', value: 300 };
      return [{ label: 'Compressed size', value: bytes / 1000, unit: 'kB', baseline, maxRatio: 1 }];
    } finally {
      await browser.close();
    }
  },
};

function findBrowser(): string {
  const folders = (process.env['PATH'] ?? '').split(path.delimiter);
  const candidates = folders.flatMap((folder) => BROWSERS.map((name) => path.join(folder, name)));
  const found = process.env['CHROME_BIN'] ?? candidates.find((file) => existsSync(file));
  if (!found) throw new Error('This benchmark needs Chromium or Chrome. Install one, or set CHROME_BIN.');
  return found;
}
