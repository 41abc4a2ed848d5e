import { applyRequirementEvent, type RequirementEvent } from '../apply-event';
import { parseDraftValue } from '../draft';
import { newRequirement, type RequirementState } from '../state';

export const FACTS = { checks: ['test'], landed: [] };

export const DRAFT = parseDraftValue({
  title: 'Export',
  goal: 'Export reports',
  users: 'Analysts',
  scope: 'CSV',
  acceptance: ['It has a header', 'It quotes commas'],
  validation: 'Tests',
});

export function chunk(key: string, covers: unknown, more: object = {}): object {
  return {
    key,
    covers,
    goal: key,
    outOfScope: [],
    acceptance: 'Works',
    testImpact: 'None',
    checks: ['test'],
    ...more,
  };
}

export function said(reply: unknown): RequirementEvent {
  return { type: 'REPLIED', reply: typeof reply === 'string' ? reply : JSON.stringify(reply), facts: FACTS };
}

export const DRAFTED = said(DRAFT);
export const PASS = said({ verdict: 'PASS' });
export const BLOCK = said({ verdict: 'BLOCKED', findings: ['Too vague'] });
export const ASK = said({ verdict: 'BLOCKED', questions: ['Which format?', 'For whom?'] });
export const PLAN = said({ chunks: [chunk('header', [1]), chunk('quoting', [2])] });
export const APPROVE: RequirementEvent = { type: 'APPROVED', version: 1, by: 'operator', hasPackage: false };

export function after(...events: RequirementEvent[]): RequirementState {
  return events.reduce(applyRequirementEvent, newRequirement('Export things'));
}
