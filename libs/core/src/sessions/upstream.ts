import { plural } from '../text';

/** A branch that lacks commits of its upstream, as that was last fetched. */
export interface Lag {
  /** Such as origin/main. */
  upstream: string;
  behind: number;
  ahead: number;
}

export function describeLag(branch: string, { upstream, behind, ahead }: Lag): string {
  const lag = `${branch} is ${plural(behind, 'commit')} behind ${upstream}`;
  return ahead === 0 ? lag : `${lag}, and ${ahead} ahead`;
}
