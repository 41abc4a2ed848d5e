import { type Signal, signal } from '@angular/core';
import { type ApiError, toApiError } from './api-error';

export interface Command<Args extends unknown[] = []> {
  readonly pending: Signal<boolean>;
  readonly error: Signal<ApiError | undefined>;
  /** Resolves to whether it succeeded, and never rejects. A call made while one is pending is dropped. */
  run(...args: Args): Promise<boolean>;
  clearError(): void;
}

/** Wraps a mutation, or a few in a row, in the state that its button and its error message need. */
export function command<Args extends unknown[]>(perform: (...args: Args) => Promise<unknown>): Command<Args> {
  const pending = signal(false);
  const error = signal<ApiError | undefined>(undefined);
  return {
    pending: pending.asReadonly(),
    error: error.asReadonly(),
    clearError: () => error.set(undefined),
    async run(...args) {
      if (pending()) return false;
      pending.set(true);
      error.set(undefined);
      try {
        await perform(...args);
        return true;
      } catch (cause) {
        error.set(toApiError(cause));
        return false;
      } finally {
        pending.set(false);
      }
    },
  };
}
