import type { TurnFailureKind } from '../agent';

interface Diagnosis {
  kind: TurnFailureKind;
  nextAction: string;
  /** How many such faults in a row are worth waiting out. Default: none. */
  retries?: number;
  /** How long the provider asked us to wait. */
  retryAfterMs?: number | undefined;
  /** What about the request it refused, when another request might do. */
  refused?: 'size' | 'form';
}

/** Why a model gave no reply. Its message follows the model's name. */
export class ModelFault extends Error {
  override readonly name = 'ModelFault';

  constructor(
    message: string,
    readonly diagnosis: Diagnosis,
  ) {
    super(message);
  }
}

export function tooLong(message: string): ModelFault {
  const nextAction = 'Shorten the prompt, or choose a model with more context.';
  return new ModelFault(message, { kind: 'UNAVAILABLE', nextAction, refused: 'size' });
}

export function refusedTask(cause: string): ModelFault {
  const nextAction = 'Reword the prompt, or choose another model.';
  return new ModelFault(`refused the task: ${cause}`, { kind: 'REFUSED', nextAction });
}
