import { hashPassword, verifyPassword } from './passwords';

it('salts each hash, and accepts the same password however its accents are encoded', async () => {
  const password = 'crème brûlée for two';
  const [hash, again] = await Promise.all([hashPassword(password), hashPassword(password)]);
  expect(hash).not.toBe(again);
  expect(await verifyPassword(password.normalize('NFD'), hash)).toBe(true);
  expect(await verifyPassword('creme brulee for two', hash)).toBe(false);
});
