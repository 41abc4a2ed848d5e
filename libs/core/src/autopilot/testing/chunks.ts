import { parseChunk, type ChunkDefinition } from '../definition';

export const CRITERIA = ['GET /export returns text/csv', 'An empty table gives only the header'];

export function chunk(key: string, more: object = {}): ChunkDefinition {
  const parts = { goal: 'Add the export route', outOfScope: ['The download button'], acceptance: CRITERIA };
  return parseChunk(JSON.stringify({ key, ...parts, testImpact: 'One route test', checks: [], ...more }));
}

export function passing(more: object = {}): string {
  const criteria = CRITERIA.map((criterion) => ({ criterion, met: true, evidence: 'The route test' }));
  return JSON.stringify({ verdict: 'PASS', criteria, ...more });
}
