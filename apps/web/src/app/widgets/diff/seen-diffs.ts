import { inject, Injectable } from '@angular/core';
import { Router } from '@angular/router';

interface ShownDiff {
  fromTree: string;
  toTree: string;
  /** The checkpoint that has `toTree`. */
  to: string | null;
  /** It starts from the base or from the last review, so nothing before it is unread. */
  isWhole: boolean;
}

/** How far the diffs on this page have shown each session, so that an approval covers nothing beyond them. */
@Injectable({ providedIn: 'root' })
export class SeenDiffs {
  private readonly router = inject(Router);
  /** By session: each tree that has been shown in full, with its checkpoint, the last shown at the end. */
  private readonly seen = new Map<string, Map<string, string | null>>();

  note(sessionId: string, { fromTree, toTree, to, isWhole }: ShownDiff): void {
    const trees = this.seen.get(sessionId) ?? new Map<string, string | null>();
    this.seen.set(sessionId, trees);
    if (!isWhole && !trees.has(fromTree)) return;
    trees.delete(toTree);
    trees.set(toTree, to);
  }

  /** Someone who has read no diff decides on the summary. Someone who has read one believes that it is the change. */
  hasUnseen(sessionId: string, tree: string): boolean {
    return this.seen.get(sessionId)?.has(tree) === false;
  }

  lastSeen(sessionId: string): string | null {
    return [...(this.seen.get(sessionId)?.values() ?? [])].at(-1) ?? null;
  }

  showUnseen(sessionId: string, from = this.lastSeen(sessionId)): void {
    void this.router.navigate(['/sessions', sessionId, 'diff'], { queryParams: { from, show: 'unseen' } });
  }
}
