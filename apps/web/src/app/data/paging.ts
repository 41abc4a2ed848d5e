import type { PageInfo } from '@countersign/api';

export interface Paging {
  isFirst: boolean;
  /** The cursor of the following page, when there is one. */
  next: string | null;
}

export function toPaging(after: string | undefined, pageInfo: PageInfo | undefined): Paging {
  return { isFirst: after === undefined, next: pageInfo?.hasNextPage ? pageInfo.endCursor : null };
}
