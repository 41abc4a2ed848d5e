import type { SelectQueryBuilder } from 'typeorm';
import type { RecordEntity } from './record.entity';

/** Common words fill a page from this many rows. For those, the index would name a large part of the table. */
const RECENT_ROWS = 1000;
const TRIGRAM_LENGTH = 3;

interface TextSearch {
  /** SQL for the text of a row. The table has an index on `trigrams` of exactly this. */
  text: string;
  /** Each of its words must be part of the text. Without any, every row matches. */
  search: string | undefined;
  /** A row whose id lies here matches too. */
  ids?: [string, string] | null;
}

/** A reader for `readPage`: the rows of `query` that match, newest first. */
export function newestMatches<Entity extends RecordEntity>(
  query: SelectQueryBuilder<Entity>,
  { text, search, ids }: TextSearch,
): (take: number, after: number | null) => Promise<Entity[]> {
  const { alias } = query;
  const position = `${alias}.position`;
  return async (take, after) => {
    if (after !== null) query.andWhere(`${position} < :after`, { after });
    query.orderBy(position, 'DESC').limit(take);
    if (!search) return query.getMany();

    const words = search.split(/\s+/);
    const hasId = ids ? `OR ${alias}.id BETWEEN :low AND :high` : '';
    query.andWhere(`((${text}) ILIKE ALL(:patterns) ${hasId})`, {
      patterns: words.map((word) => `%${word.replace(/[\\%_]/g, '\\$&')}%`),
      ...(ids && { low: ids[0], high: ids[1] }),
    });
    if (words.every((word) => Array.from(word).length < TRIGRAM_LENGTH)) return query.getMany();

    const newest = after ?? (await lastPosition(query));
    query.setParameters({ edge: newest - RECENT_ROWS, pieces: words.flatMap(piecesOf).join(' ') });
    const recent = await query.clone().andWhere(`${position} > :edge`).getMany();
    if (recent.length === take || newest <= RECENT_ROWS) return recent;

    const candidates = `SELECT position FROM ${query.expressionMap.mainAlias?.tablePath ?? ''} ${alias}
      WHERE trigrams(${text}) @> trigrams(left(:pieces, 200)) OR trigrams(${text}) @> '{0}' ${hasId}`;
    const older = await query
      .andWhere(`${position} <= :edge AND ${position} = ANY(ARRAY(${candidates}))`)
      .limit(take - recent.length)
      .getMany();
    return [...recent, ...older];
  };
}

/** Trigrams that overlap narrow the search little, and each costs a list to read. */
function piecesOf(word: string): string[] {
  // In other scripts, a letter's lower case may depend on its place in the word.
  return /^[!-~]+$/.test(word) ? (word.match(/.../g) ?? []) : [word];
}

async function lastPosition<Entity extends RecordEntity>(query: SelectQueryBuilder<Entity>): Promise<number> {
  const row = await query
    .clone()
    .where('true')
    .orderBy()
    .select('max(position)', 'last')
    .getRawOne<{ last: number | null }>();
  return row?.last ?? 0;
}
