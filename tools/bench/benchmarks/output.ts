import { setTimeout as sleep } from 'node:timers/promises';
import type { Benchmark } from '../benchmark.ts';

const BYTES = 600_000_000;
const SETTLE_MS = 10_000;

export const output: Benchmark = {
  name: 'output',
  description: "the server's memory while a check prints 600 MB",
  async measure(product) {
    const command = `yes A line of output from a test that logs too much | head -c ${BYTES}`;
    const { id } = await product.addProject({ 'countersign.yml': `checks:\n  test: '${command}'\n` });
    const sessionId = await product.startSession(id);
    await product.applyChange(sessionId, { type: 'CREATE', path: 'a.txt', content: 'a\n' });
    await sleep(SETTLE_MS);
    const baseline = { label: 'idle', value: product.megabytes() };
    product.resetPeak();
    await product.validate(sessionId);
    return [{ label: 'Peak', value: product.peakMegabytes(), unit: 'MB', baseline, maxExcess: 100 }];
  },
};
