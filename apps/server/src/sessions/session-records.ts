import type { EntityTarget, FindOptionsOrder, FindOptionsWhere } from 'typeorm';
import type { Database } from '../platform/database/database';
import type { SessionRecordEntity } from './session.entity';

/** A session's rows of one table, oldest first. */
export function recordsOf<Entity extends SessionRecordEntity>(
  database: Database,
  entity: EntityTarget<Entity>,
  sessionId: string,
  where: FindOptionsWhere<Entity> = {},
): Promise<Entity[]> {
  const order = { position: 'ASC' } as FindOptionsOrder<Entity>;
  return database.repository(entity).find({ where: { ...where, sessionId }, order });
}
