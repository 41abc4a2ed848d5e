import type { Page } from 'playwright-core';
import { type Benchmark, inTurns, range } from '../benchmark.ts';
import type { Product } from '../product.ts';
import { inBrowser } from './browser.ts';

const [SMALL, LARGE] = [20, 2000];
const ROUNDS = 7;

const pathOf = (index: number): string => `src/part${Math.floor(index / 50)}/file${index}.js`;
const sourceOf = (index: number, factor: number): string =>
  range(30)
    .map((line) => `export const value${line} = ${index} * ${line === 15 ? factor : 1};\n`)
    .join('');

export const largeDiff: Benchmark = {
  name: 'large-diff',
  description: `a diff of ${LARGE} edited files, from its address to its first lines on screen`,
  async measure(product) {
    const project = await product.addProject({
      'countersign.yml': 'checks:\n  test: "true"\n',
      ...Object.fromEntries(range(LARGE).map((index) => [pathOf(index), sourceOf(index, 1)])),
    });
    const [small, large] = [await edit(product, project.id, SMALL), await edit(product, project.id, LARGE)];
    return inBrowser(product, async (page) => {
      // Fills the browser's cache, which favours neither.
      await open(page, small);
      const [value, baseline] = await inTurns(
        range(ROUNDS),
        () => open(page, large),
        () => open(page, small),
      );
      return [
        {
          label: 'Opens',
          value,
          unit: 'ms',
          baseline: { label: `${SMALL} files`, value: baseline },
          maxRatio: 2,
        },
      ];
    });
  },
};

/** Returns the address of the diff of a session that has edited so many files, and passed its check. */
async function edit(product: Product, projectId: string, count: number): Promise<string> {
  const sessionId = await product.startSession(projectId);
  const changes = range(count).map((index) => ({
    type: 'UPDATE',
    path: pathOf(index),
    content: sourceOf(index, 2),
  }));
  await product.graphql('mutation($input: ApplyChangesInput!) { applyChanges(input: $input) { id } }', {
    input: { sessionId, changes },
  });
  await product.validate(sessionId);
  return `${product.url}/sessions/${sessionId}/diff`;
}

async function open(page: Page, address: string): Promise<void> {
  await page.goto(address, { waitUntil: 'commit' });
  await page.waitForSelector('cs-diff-table .added', { state: 'attached' });
}
