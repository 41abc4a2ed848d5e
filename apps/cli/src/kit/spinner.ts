import { formatDuration } from '@countersign/core';
import type { Output } from './output';

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;

/** Shows a label and the time spent until the work ends. The work may change the label. */
export async function withSpinner<Result>(
  output: Output,
  firstLabel: string,
  work: (setLabel: (label: string) => void) => Promise<Result>,
): Promise<Result> {
  const startedAt = Date.now();
  let label = firstLabel;
  let frame = 0;
  const timer = setInterval(() => {
    const seconds = Math.floor((Date.now() - startedAt) / 1000);
    const elapsed = seconds > 0 ? ` (${formatDuration(seconds * 1000)})` : '';
    output.progress(`${FRAMES.charAt(frame++ % FRAMES.length)} ${label}${elapsed}`);
  }, FRAME_MS);
  try {
    return await work((next) => (label = next));
  } finally {
    clearInterval(timer);
    output.clearProgress();
  }
}
