// The demo's QA: a script, not a model. It passes anything, so whatever is caught, Countersign has caught.
import { readFileSync } from 'node:fs';

const listed =
  [...readFileSync(0, 'utf8').matchAll(/^## Acceptance criteria\s+((?:- .*\n)+)/gm)].at(-1)?.[1] ?? '';
const criteria = [...listed.matchAll(/^- (.*)$/gm)].map(([, criterion]) => ({
  criterion,
  met: true,
  evidence: 'This script passes anything.',
}));
console.log(JSON.stringify({ verdict: 'PASS', findings: [], criteria }));
