import { standingAgainst } from './blockers';
import type { Session } from './find';

/** The command that moves a session on. Words in capitals are for the user to fill in. */
export function nextCommand({ shortId, gate, blockers, damage }: Session): string | undefined {
  if (damage) return `countersign session repair ${shortId}`;
  if (!gate) return undefined;
  if (blockers.some(({ code }) => code === 'WAITS_FOR_FORGE')) return `countersign land ${shortId} --wait`;
  if (gate.nextStep === 'WAIT') return `countersign land ${shortId}`;
  if (gate.nextStep === 'RUN_CHECKS') return `countersign session validate ${shortId}`;
  if (gate.checks.some(({ validation }) => validation?.canTakeChanges)) {
    return `countersign session validate ${shortId} --take-changes`;
  }

  const standing = standingAgainst(blockers);
  if (standing.some(({ code }) => code === 'MACHINE_FAULT')) return `countersign session validate ${shortId}`;
  if (standing.some(({ nature, agentCanFix }) => nature === 'FAULT' && !agentCanFix))
    return 'countersign doctor';
  if (standing.some(({ code }) => code === 'HELD_BY_PACKAGE')) return 'countersign next';
  if (standing.some(({ waivable }) => !waivable)) return `countersign exec --session ${shortId} -- COMMAND`;
  const codes = [...new Set(standing.map(({ code }) => code))];
  const waiver = codes.length > 0 ? ` --waive ${codes.join(',')} --reason "WHY"` : '';
  return `countersign land ${shortId}${waiver}`;
}
