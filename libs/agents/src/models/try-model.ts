import { formatDuration } from '@countersign/core';
import type { Model } from './model';
import { ModelFault } from './model-fault';

const PATIENCE_MS = 60_000;

export interface ConnectionResult {
  ok: boolean;
  /** Unless all is well, it ends with the next step. */
  message: string;
}

/** Makes one small call, with no retry. */
export async function tryModel(model: Model): Promise<ConnectionResult> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const startedAt = performance.now();
  try {
    const { ending, warnings } = await model.call({
      instructions: '',
      messages: [{ role: 'user', content: 'This is a connection test. Reply with OK.' }],
      tools: [],
      replySchema: null,
      signal,
      emit: () => undefined,
    });
    if (ending instanceof ModelFault) throw ending;
    const replied = `${model.name} replied in ${formatDuration(performance.now() - startedAt)}.`;
    return { ok: true, message: [replied, ...warnings].join(' ') };
  } catch (error) {
    if (error instanceof ModelFault)
      return { ok: false, message: `${model.name} ${error.message} ${error.diagnosis.nextAction}` };
    if (!signal.aborted) throw error;
    const message = `${model.name} did not reply in ${formatDuration(PATIENCE_MS)}. If it is loading, try again.`;
    return { ok: false, message };
  }
}
