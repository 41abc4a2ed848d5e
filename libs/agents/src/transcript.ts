export interface Usage {
  /** With those that were read from a cache or written to one. */
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  /** Null when the price is not known, as with a subscription. */
  costUsd: number | null;
}

/** What is left out counts as none. `model` served the call, where that is reported. */
export type Spending = Partial<Usage> & { model?: string };

export type TranscriptEvent =
  /** A piece of text. Pieces of one type that follow each other belong together. */
  | { type: 'message' | 'thought'; text: string }
  /** A later event with the same `callId` updates the earlier one. */
  | {
      type: 'tool_call';
      callId: string;
      status: 'running' | 'succeeded' | 'failed';
      title?: string;
      input?: string;
      output?: string;
    }
  | { type: 'plan'; entries: { text: string; status: 'pending' | 'in_progress' | 'completed' }[] }
  /** From Countersign, such as that it waits out a rate limit. */
  | { type: 'notice'; text: string };
