import { randomUUID } from 'node:crypto';
import { Column, Generated, PrimaryColumn, type ObjectLiteral, type Repository } from 'typeorm';

/** The columns that most tables share. */
export abstract class RecordEntity {
  @PrimaryColumn('uuid')
  id!: string;

  /** Order of insertion. Timestamps tie, and differ between machines. */
  @Column('bigint')
  @Generated('increment')
  position!: number;

  @Column('timestamptz')
  createdAt!: Date;
}

/** Null is the default of every nullable column, so those may be left out. */
type NewRecord<Entity> = {
  [Key in Exclude<keyof Entity, keyof RecordEntity> as null extends Entity[Key] ? never : Key]: Entity[Key];
} & Partial<Entity>;

export async function insertRecord<Entity extends RecordEntity & ObjectLiteral>(
  repository: Repository<Entity>,
  values: NewRecord<Entity>,
): Promise<Entity> {
  const nulls = repository.metadata.columns.filter((column) => column.isNullable);
  const entity = Object.assign(
    repository.create(),
    Object.fromEntries(nulls.map((column) => [column.propertyName, null])),
    { id: randomUUID(), createdAt: new Date() },
    values,
  );
  await (repository as Repository<ObjectLiteral>).insert(entity);
  return entity;
}

/** Writes the changed columns, and only those, and returns the entity with them applied. */
export async function updateRecord<Entity extends RecordEntity & ObjectLiteral>(
  repository: Repository<Entity>,
  entity: Entity,
  changes: Partial<Entity>,
): Promise<Entity> {
  // TypeORM refuses an update of no column.
  if (Object.keys(changes).length > 0)
    await (repository as Repository<ObjectLiteral>).update({ id: entity.id }, changes);
  return Object.assign(entity, changes);
}
