import { batcher } from './batcher';

describe('batcher', () => {
  it('answers each key from calls of a bounded size, and fails only the keys of a failed call', async () => {
    const calls: number[][] = [];
    const double = batcher(2, (keys: number[]) => {
      calls.push(keys);
      return keys.includes(3)
        ? Promise.reject(new Error('no'))
        : Promise.resolve(new Map(keys.map((key) => [key, key * 2])));
    });
    const answers = await Promise.all([1, 2, 3, 4, 5].map((key) => double(key).catch(() => 'failed')));
    expect(calls).toEqual([[1, 2], [3, 4], [5]]);
    expect(answers).toEqual([2, 4, 'failed', 'failed', 10]);
  });
});
