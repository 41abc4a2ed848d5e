export interface Landing {
  readonly branch: string;
  /** The commit that the branch must still be on. */
  readonly from: string;
  /** Already in the user's repository. */
  readonly to: string;
}

export interface Busy {
  readonly outcome: 'busy';
  readonly reason: string;
  readonly nextAction: string;
  readonly paths: string[];
}

export type LandingResult = { readonly outcome: 'landed' } | { readonly outcome: 'moved' } | Busy;

export function busy(reason: string, nextAction: string, paths: string[] = []): Busy {
  return { outcome: 'busy', reason, nextAction, paths };
}
