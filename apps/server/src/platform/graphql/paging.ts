import { CountersignError, type Limits } from '@countersign/core';
import type { Type } from '@nestjs/common';
import { ArgsType, Field, Int, ObjectType } from '@nestjs/graphql';
import type { SelectQueryBuilder } from 'typeorm';
import { noteList } from '../database/batched-reads';
import type { RecordEntity } from '../database/record.entity';
import { requireBetween } from '../input';

@ArgsType()
export class PageArgs {
  @Field(() => Int, { defaultValue: 50, description: 'How many to return.' })
  first!: number;

  @Field(() => String, { nullable: true, description: 'The endCursor of the page before.' })
  after?: string | null;
}

@ObjectType('PageInfo', { description: 'Where a page ends.' })
class PageInfo {
  @Field(() => Boolean, { description: 'Whether more follow.' })
  hasNextPage!: boolean;

  @Field(() => String, { nullable: true, description: 'Pass it as after for the next page.' })
  endCursor!: string | null;
}

export interface Page<Node> {
  nodes: Node[];
  pageInfo: PageInfo;
}

export function ConnectionOf<Node>(node: Type<Node>): Type<Page<Node>> {
  @ObjectType({ isAbstract: true })
  class Connection {
    @Field(() => [node], { description: 'The items of this page.' })
    nodes!: Node[];

    @Field(() => PageInfo, { description: 'Where this page ends.' })
    pageInfo!: PageInfo;
  }
  return Connection;
}

/** Pages by a number that only grows, so that rows added meanwhile shift nothing. */
export async function readPage<Node>(
  { first, after }: PageArgs,
  limits: Limits,
  cursorOf: (node: Node) => number,
  read: (take: number, after: number | null) => Promise<Node[]>,
): Promise<Page<Node>> {
  if (first > limits.pageSize) {
    const message = `first is ${first}, over the page size limit of ${limits.pageSize}. Ask for fewer, and page with after.`;
    throw new CountersignError('LIMIT', message);
  }
  if (after && !/^\d{1,15}$/.test(after)) {
    throw new CountersignError('BAD_INPUT', 'after is not a cursor. Pass the endCursor of the page before.');
  }
  const rows = await read(
    requireBetween(first, 'first', 0, limits.pageSize) + 1,
    after ? Number(after) : null,
  );
  const nodes = rows.slice(0, first);
  noteList(nodes);
  const last = nodes.at(-1);
  return {
    nodes,
    pageInfo: { hasNextPage: rows.length > first, endCursor: last ? String(cursorOf(last)) : null },
  };
}

/** A page of the rows of `query`, newest first. */
export function readNewest<Entity extends RecordEntity>(
  page: PageArgs,
  limits: Limits,
  query: SelectQueryBuilder<Entity>,
): Promise<Page<Entity>> {
  const position = `${query.alias}.position`;
  return readPage(
    page,
    limits,
    (row: Entity) => row.position,
    (take, after) => {
      if (after !== null) query.andWhere(`${position} < :after`, { after });
      return query.orderBy(position, 'DESC').limit(take).getMany();
    },
  );
}
