export type ConflictSide = 'SESSION' | 'TARGET';

// The attribute conflict-marker-size can make them shorter.
const LABELLED = /^(?:<{3,} session|>{3,} target)(?::.*)?\r?$/m;
const OPENING = /^(<{7,}) session(?::.*)?\r?$/gm;
const REGION = /^<{7,} session(?::.*)?\r?\n([^]*?)^(={7,})\r?\n([^]*?)^>{7,} target(?::.*)?\r?(?:\n|$)/gm;

export function hasConflictMarkers(text: string): boolean {
  return LABELLED.test(text);
}

/**
 * Whether any marker of `merged` is left in `text`, with or without its label. A line such as `=======` also
 * underlines a heading, so only those count that the two sides did not have.
 */
export function hasLeftoverMarkers(text: string, merged: string): boolean {
  if (hasConflictMarkers(text)) return true;
  const openings = [...merged.matchAll(OPENING)];
  const size = openings[0]?.[1]?.length ?? 7;
  const likeMarker = new RegExp(`^(?:={${size}}[ \\t]*|(?:<{${size}}|>{${size}})(?: .*)?)\\r?$`, 'gm');
  const count = (within: string): number => within.match(likeMarker)?.length ?? 0;
  return count(text) > Math.max(count(merged) - 3 * openings.length, 0);
}

/** Settles every conflict for one side, and keeps what merged cleanly from both. */
export function takeSide(text: string, side: ConflictSide): string {
  return text.replace(REGION, (_, session: string, __: string, target: string) =>
    side === 'SESSION' ? session : target,
  );
}

/** A region with a line of its own that looks like the divider cannot be split with certainty. */
export function canTakeSide(text: string): boolean {
  return [...text.matchAll(REGION)].every(
    ([, , divider, target = '']) => !target.split(/\r?\n/).includes(divider ?? ''),
  );
}
