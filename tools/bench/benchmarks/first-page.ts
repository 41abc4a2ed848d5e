import type { Benchmark } from '../benchmark.ts';
import { inBrowser } from './browser.ts';

export const firstPage: Benchmark = {
  name: 'first-page',
  description: 'all that a browser with an empty cache downloads to show the inbox',
  measure: (product) =>
    inBrowser(product, async (page) => {
      const sizes: Promise<{ responseBodySize: number }>[] = [];
      page.on('requestfinished', (request) => sizes.push(request.sizes()));
      await page.goto(product.url, { waitUntil: 'networkidle' });
      await page.getByRole('heading', { name: 'Inbox', exact: true }).waitFor();
      const bytes = (await Promise.all(sizes)).reduce((sum, size) => sum + size.responseBodySize, 0);
      const baseline = { label: 'the aim', value: 300 };
      return [{ label: 'Compressed size', value: bytes / 1000, unit: 'kB', baseline, maxRatio: 1 }];
    }),
};
