import { coalesce } from './coalesce';

describe('coalesce', () => {
  it('answers a burst of calls during a run with one further run', async () => {
    const started = Promise.withResolvers<undefined>();
    const finish = Promise.withResolvers<undefined>();
    let truth = 1;
    const seen: number[] = [];
    const refetch = coalesce(async () => {
      seen.push(truth);
      started.resolve(undefined);
      await finish.promise;
    });

    void refetch();
    await started.promise;
    truth = 2;
    const burst = [refetch(), refetch(), refetch()];
    expect(seen).toEqual([1]);

    finish.resolve(undefined);
    await Promise.all(burst);
    expect(seen).toEqual([1, 2]);
  });

  it('runs again after a run that failed', async () => {
    const failures = [new Error('offline')];
    const refetch = coalesce(() => {
      const failure = failures.pop();
      return failure ? Promise.reject(failure) : Promise.resolve();
    });

    await expect(refetch()).rejects.toThrow('offline');
    await expect(refetch()).resolves.toBeUndefined();
  });
});
