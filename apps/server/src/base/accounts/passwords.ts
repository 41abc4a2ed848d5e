import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { Semaphore } from 'async-mutex';

interface Cost {
  N: number;
  r: number;
  p: number;
}

/** 32 MiB for each hash. A stored hash names its own cost, so this can be raised. */
const COST: Cost = { N: 2 ** 15, r: 8, p: 3 };
const KEY_BYTES = 32;

/** Node's four threads also do all file work, which a flood of sign-ins must not stall. */
const hashing = new Semaphore(2);

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString('base64');
  const key = await derive(password, salt, COST);
  return ['scrypt', COST.N, COST.r, COST.p, salt, key.toString('base64')].join('$');
}

/** Without a hash it takes just as long, so that the time does not tell which names exist. */
export async function verifyPassword(password: string, hash: string | null): Promise<boolean> {
  if (hash === null) {
    await hashPassword(password);
    return false;
  }
  const [, N, r, p, salt = '', key = ''] = hash.split('$');
  const derived = await derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) });
  return timingSafeEqual(derived, Buffer.from(key, 'base64'));
}

function derive(password: string, salt: string, cost: Cost): Promise<Buffer> {
  const options = { ...cost, maxmem: 256 * cost.N * cost.r };
  return hashing.runExclusive(
    () =>
      new Promise<Buffer>((resolve, reject) => {
        // Keyboards differ in how they encode an accent.
        scrypt(password.normalize('NFKC'), salt, KEY_BYTES, options, (error, key) => {
          if (error) reject(error);
          else resolve(key);
        });
      }),
  );
}
