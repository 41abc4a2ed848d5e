import { isDiskFull } from './machine-fault';

it('knows a full disk by the detail of an error of PostgreSQL', () => {
  const failure = (detail) =>
    Object.assign(new Error('could not access status of transaction 0'), { detail });
  expect(isDiskFull(failure('Could not write to file "pg_notify/0000": No space left on device.'))).toBe(
    true,
  );
  expect(isDiskFull(failure('Could not open file "pg_notify/0000": Permission denied.'))).toBe(false);
});
