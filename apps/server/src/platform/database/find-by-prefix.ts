import { CountersignError, truncate } from '@countersign/core';
import { Between, type FindOptionsWhere, type Repository } from 'typeorm';
import { rowsWith } from './batched-reads';
import type { RecordEntity } from './record.entity';

/** As JavaScript and PostgreSQL both read it. */
export const ID_PATTERN = '[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}';
const FULL_ID = new RegExp(`^${ID_PATTERN}$`);
const EVERY_ID = new RegExp(ID_PATTERN, 'g');

export function isFullId(text: string): boolean {
  return FULL_ID.test(text);
}

export function idsIn(text: string): string[] {
  return text.match(EVERY_ID) ?? [];
}

/** The lowest and highest ids that begin with the text, or null when no id can. */
export function idRange(prefix: string): [string, string] | null {
  const digits = prefix.trim().replaceAll('-', '');
  return /^[0-9a-f]{1,32}$/i.test(digits) ? [digits.padEnd(32, '0'), digits.padEnd(32, 'f')] : null;
}

/** Finds a record by its id, or by a prefix that only one id has. */
export async function findByPrefix<Entity extends RecordEntity>(
  repository: Repository<Entity>,
  prefix: string,
  within?: FindOptionsWhere<Entity>,
): Promise<Entity | null> {
  if (!within && isFullId(prefix)) return (await rowsWith(repository, 'id', prefix))[0] ?? null;
  const range = idRange(prefix);
  if (!range) return null;
  const where = { ...within, id: Between(...range) } as FindOptionsWhere<Entity>;
  const [match, another] = await repository.find({ where, take: 2 });
  if (another) {
    throw new CountersignError('BAD_INPUT', `More than one id begins with ${prefix}. Give more of the id.`);
  }
  return match ?? null;
}

export function notFound(noun: string, id: string, nextStep: string): never {
  throw new CountersignError('NOT_FOUND', `No ${noun} has the id "${truncate(id, 60)}". ${nextStep}`);
}
