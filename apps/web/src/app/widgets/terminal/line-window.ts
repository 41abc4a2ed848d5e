export const LINE_HEIGHT = 20;
export const VIEWPORT_HEIGHT = 24 * LINE_HEIGHT;

/** Browsers cap an element's height, Firefox at about 17 million pixels. Past this, scrolling is scaled. */
const MAX_HEIGHT = 8_000_000;
const OVERSCAN = 30;

export interface LineWindow {
  first: number;
  end: number;
  /** Where the first line is drawn, in pixels from the top of the scrolled content. */
  top: number;
}

export function contentHeight(lineCount: number): number {
  return Math.min(lineCount * LINE_HEIGHT, MAX_HEIGHT);
}

/** The lines to draw at a scroll position. */
export function lineWindow(lineCount: number, scrollTop: number): LineWindow {
  const range = Math.max(0, contentHeight(lineCount) - VIEWPORT_HEIGHT);
  const scrolled = Math.min(Math.max(0, scrollTop), range);
  const unscaled = range === 0 ? 0 : scrolled * ((lineCount * LINE_HEIGHT - VIEWPORT_HEIGHT) / range);
  const first = Math.max(0, Math.floor(unscaled / LINE_HEIGHT) - OVERSCAN);
  const end = Math.min(lineCount, Math.ceil((unscaled + VIEWPORT_HEIGHT) / LINE_HEIGHT) + OVERSCAN);
  return { first, end, top: Math.round(scrolled - unscaled + first * LINE_HEIGHT) };
}
