// A program of its own: the test commits it to the shop, where it fills every role from its prompt alone.
import { readFileSync, writeFileSync } from 'node:fs';

const prompt = readFileSync(0, 'utf8');
const key = /^## Goal of the chunk (\S+)/m.exec(prompt)?.[1] ?? '';

const FINDING = 'quote.js does not double a quote inside a cell.';

const DRAFT = {
  title: 'Export orders as CSV',
  goal: 'Shop owners take their orders to a spreadsheet without retyping them.',
  users: ['Shop owners'],
  scope: ['A header and one row for each order', 'A name for the file'],
  outOfScope: ['Other formats'],
  acceptance: ['Each order is one row under a header', 'The export has a file name'],
  validation: ['The tests of each module pass'],
};

const CHUNKS = [
  {
    key: 'quote',
    milestone: 'format',
    goal: 'Quote the cells that need it',
    dependsOn: [],
    code: `(text) => (/[",]/.test(text) ? '"' + text.replaceAll('"', '""') + '"' : text)`,
    call: `quote('a,b')`,
    result: '"a,b"',
  },
  {
    key: 'row',
    milestone: 'format',
    goal: 'Turn an order into a row',
    dependsOn: ['quote'],
    code: `(cells) => cells.map(require('./quote').quote).join(',')`,
    call: `row(['1', 'tea'])`,
    result: '1,tea',
  },
  {
    key: 'header',
    milestone: 'format',
    goal: 'Name the columns',
    dependsOn: [],
    code: `() => 'id,item'`,
    call: 'header()',
    result: 'id,item',
  },
  {
    key: 'csv',
    milestone: 'download',
    goal: 'Put the orders under the header',
    dependsOn: ['row', 'header'],
    code: `(orders) => [require('./header').header(), ...orders.map(require('./row').row)].join('\\n')`,
    call: 'csv([])',
    result: 'id,item',
  },
  {
    key: 'filename',
    milestone: 'download',
    goal: 'Name the file',
    dependsOn: ['header'],
    code: `() => 'orders.csv'`,
    call: 'filename()',
    result: 'orders.csv',
  },
];

type Chunk = (typeof CHUNKS)[number];

const criterionOf = ({ call, result }: Chunk): string => `\`${call}\` gives \`${result}\``;

function intake(): object {
  const answer = /^Answered: (.+)/m.exec(prompt)?.[1];
  return { ...DRAFT, scope: [...DRAFT.scope, ...(answer ? [answer] : [])] };
}

function review(): object {
  if (prompt.startsWith('Review this plan') || prompt.includes('Answered:')) return { verdict: 'PASS' };
  return {
    verdict: 'BLOCKED',
    findings: ['The separator is not defined.'],
    questions: ['Are cells separated by commas or by <b>semicolons</b>?'],
  };
}

function plan(): object {
  const chunks = CHUNKS.map((chunk) => ({
    key: chunk.key,
    milestone: chunk.milestone,
    goal: chunk.goal,
    dependsOn: chunk.dependsOn,
    covers: [chunk.key === 'filename' ? 2 : 1],
    acceptance: [criterionOf(chunk)],
    outOfScope: ['The other modules'],
    testImpact: 'One new test',
    checks: ['test'],
    likelyFiles: [`${chunk.key}.js`, `${chunk.key}.test.js`],
  }));
  return { chunks };
}

function develop({ code, call, result }: Chunk): string {
  if (key === 'filename' && !prompt.includes('## Decided by the operator'))
    return 'DECISION NEEDED: Should the name hold the date?';
  const isSloppy = key === 'quote' && !prompt.includes(FINDING);
  writeFileSync(
    `${key}.js`,
    `exports.${key} = ${isSloppy ? code.replace(/\.replaceAll\(.*?\)/, '') : code};\n`,
  );
  const check = `require('node:assert').equal(require('./${key}').${call}, '${result}')`;
  writeFileSync(`${key}.test.js`, `require('node:test')('${key}', () => ${check});\n`);
  return `Wrote ${key}.js and its test.`;
}

function judge(chunk: Chunk): object {
  const criteria = [
    { criterion: criterionOf(chunk), met: true, evidence: `${key}.test.js asserts it, and passed.` },
  ];
  if (key === 'quote' && !readFileSync('quote.js', 'utf8').includes('replaceAll'))
    return {
      verdict: 'BLOCKED',
      classification: 'fixable',
      findings: [FINDING],
      criteria,
    };
  const ugly = key === 'csv' ? [{ text: 'The whole export is built in memory', serious: true }] : [];
  return { verdict: 'PASS', criteria, ugly };
}

function reply(role: string | undefined): object | string {
  if (role === 'intake') return intake();
  if (role === 'requirements-review') return review();
  if (role === 'chunk-planner') return plan();
  const chunk = CHUNKS.find((one) => one.key === key);
  if (!chunk) throw new Error(`The script has no part for ${String(role)} in "${key}".`);
  return role === 'qa' ? judge(chunk) : develop(chunk);
}

const said = reply(process.env['COUNTERSIGN_ROLE']);
process.stdout.write(typeof said === 'string' ? said : JSON.stringify(said));
