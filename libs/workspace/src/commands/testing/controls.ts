import { Redactor } from '@countersign/core';
import type { RunControls } from '../run-command';

export interface RecordingControls extends RunControls {
  readonly output: { stdout: string; stderr: string; all: string };
}

/** Generous limits, and a record of the output. */
export function recordingControls(overrides: Partial<RunControls> = {}): RecordingControls {
  const output = { stdout: '', stderr: '', all: '' };
  return {
    timeoutMs: 60_000,
    redactor: new Redactor([]),
    outputLimitBytes: 1_000_000,
    ...overrides,
    output,
    onOutput: (stream, text) => {
      output[stream] += text;
      output.all += text;
      overrides.onOutput?.(stream, text);
    },
  };
}
