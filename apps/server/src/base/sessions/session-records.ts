import type { EntityTarget } from 'typeorm';
import { rowsWith } from '../../platform/database/batched-reads';
import type { Database } from '../../platform/database/database';
import type { Order } from '../../platform/database/select-rows';
import type { SessionRecordEntity } from './session.entity';

/** A session's rows of one table, oldest first. */
export function recordsOf<Entity extends SessionRecordEntity>(
  database: Database,
  entity: EntityTarget<Entity>,
  sessionId: string,
): Promise<Entity[]> {
  const order = { position: 'ASC' } as Order<Entity>;
  return rowsWith(database.repository(entity), 'sessionId', sessionId, order);
}
