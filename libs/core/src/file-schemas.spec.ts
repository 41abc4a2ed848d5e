import { globSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv';
import { parse } from 'yaml';
import { FILE_KINDS, type FileKind, fileSchema } from './file-schemas';

const ROOT = path.resolve(__dirname, '../../..');
const read = (file: string): string => readFileSync(path.join(ROOT, file), 'utf8');

const ajv = new Ajv({ allErrors: true, validateFormats: false, allowUnionTypes: true });
const validators = new Map(FILE_KINDS.map((kind) => [kind, ajv.compile(fileSchema(kind))]));

function faultsOf(kind: FileKind, value: unknown): string | null {
  const validate = validators.get(kind);
  return validate(value) ? null : `${kind}: ${ajv.errorsText(validate.errors)}`;
}

/** The kinds that know most of an example's keys, so that a misspelt key does not hide the example. */
function kindsLike(example: object): FileKind[] {
  const keys = Object.keys(example);
  return FILE_KINDS.filter(
    (kind) => keys.filter((key) => key in (fileSchema(kind).properties ?? {})).length > keys.length / 2,
  );
}

it('has committed the schemas that the code gives (else run `npm run schema`)', () => {
  const committed = readdirSync(path.join(ROOT, 'schemas')).map((name) => [
    name,
    JSON.parse(read(`schemas/${name}`)),
  ]);
  expect(Object.fromEntries(committed)).toEqual(
    Object.fromEntries(FILE_KINDS.map((kind) => [`${kind}.schema.json`, fileSchema(kind)])),
  );
});

it("accepts the manual's examples", () => {
  const examples = globSync(['README.md', 'docs/*.md'], { cwd: ROOT })
    .flatMap((page) =>
      [...read(page).matchAll(/^```(?:yaml|json)\n([^]*?)^```/gm)].map(([, text]) => ({
        page,
        value: parse(text),
      })),
    )
    .map((example) => ({ ...example, kinds: kindsLike(example.value) }))
    .filter(({ kinds }) => kinds.length > 0);
  const refused = examples
    .map(({ page, value, kinds }) => ({ page, faults: kinds.map((kind) => faultsOf(kind, value)) }))
    .filter(({ faults }) => !faults.includes(null));

  expect(refused).toEqual([]);
  expect(examples.flatMap(({ kinds }) => kinds)).toEqual(
    expect.arrayContaining(['countersign', 'config', 'plan', 'package', 'requirement']),
  );
});

it.each<[FileKind, unknown]>([
  ['memories', ['A fact', { id: 1, text: 'Another', scope: 'USER', domain: null, relatedIds: [] }]],
  ['memories', { memories: [{ text: 'A fact' }] }],
  ['memories', { text: 'One line of JSON Lines' }],
  ['skill', { description: 'Releases', checks: ['test'], license: 'MIT' }],
])('lets a %s file be %j', (kind, value) => {
  expect(faultsOf(kind, value)).toBeNull();
});

it.each<[FileKind, unknown, string]>([
  ['countersign', { cheks: {} }, 'additional properties'],
  ['countersign', { checks: { test: { timeout: '1m' } } }, "required property 'run'"],
  ['config', { sandbox: 'maybe' }, 'allowed values'],
  ['package', { title: 'Export' }, "required property 'chunks'"],
  ['memories', [{ txet: 'A fact' }], "required property 'text'"],
])('refuses the %s file %j', (kind, value, fault) => {
  expect(faultsOf(kind, value)).toContain(fault);
});
