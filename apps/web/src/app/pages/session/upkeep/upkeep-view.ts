import { type LagView, toLagView } from '../../../widgets/target/target.facade';
import type { UpkeepFragment } from './upkeep.generated';

export interface UpkeepView {
  lag: LagView | undefined;
  isDamaged: boolean;
  hasEnded: boolean;
  deletedAt: string | null;
  /** How many memories came from it, and would go with it. */
  memories: number;
}

export function toUpkeepView(projectId: string, session: UpkeepFragment): UpkeepView {
  return {
    lag: toLagView(projectId, session.targetLag),
    isDamaged: session.damage !== null,
    hasEnded: session.endedAt !== null,
    deletedAt: session.deletedAt,
    memories: session.memories.filter(({ kind }) => kind === 'CAPTURED').length,
  };
}
