import { globSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { codegen } from '@graphql-codegen/core';
import * as schemaTypes from '@graphql-codegen/typescript';
import * as operationTypes from '@graphql-codegen/typescript-operations';
import {
  buildASTSchema,
  concatAST,
  type DocumentNode,
  type GraphQLSchema,
  Kind,
  NoUnusedFragmentsRule,
  parse,
  print,
  separateOperations,
  Source,
  specifiedRules,
  validate,
} from 'graphql';
import { ROOT, writeIfChanged } from './files.ts';

interface OperationsFile {
  location: string;
  document: DocumentNode;
}

const HEADER = '// Written by `npm run codegen`. Do not edit.\n';
const CONFIG = {
  scalars: { ID: 'string', DateTime: 'string', JSON: 'unknown' },
  strictScalars: true,
  useTypeImports: true,
};
const RULES = specifiedRules.filter((rule) => rule !== NoUnusedFragmentsRule);

/** Writes the schema's types into libs/api, which the clients' documents import. */
export async function generateSchemaTypes(): Promise<void> {
  const filename = path.join(ROOT, 'libs/api/src/schema.generated.ts');
  const types = await codegen({
    filename,
    schema: readSchema(),
    documents: [],
    config: { ...CONFIG, enumsAsTypes: true, skipTypename: true, avoidOptionals: { field: true } },
    plugins: [{ typescript: {} }],
    pluginMap: { typescript: schemaTypes },
  });
  writeIfChanged(filename, HEADER + types);
}

/** Writes `x.generated.ts` beside each `x.graphql` of an app. A fragment serves every file of its app. */
export async function generateDocuments(app: string): Promise<void> {
  const schema = buildASTSchema(readSchema());
  const files = find(`apps/${app}/src/**/*.graphql`).map((location) => ({
    location,
    document: readDocument(location),
  }));
  const everything = concatAST(files.map((file) => file.document));
  const errors = validate(schema, everything, RULES);
  if (errors.length > 0) throw new Error(errors.map(String).join('\n\n'));

  const operations = separateOperations(everything);
  const outdated = new Set(find(`apps/${app}/src/**/*.generated.ts`));
  for (const file of files) {
    const output = file.location.replace(/\.graphql$/, '.generated.ts');
    const types = await typesOf(file, files, schema);
    writeIfChanged(output, HEADER + importsFor(types) + types + documentsOf(file, operations));
    outdated.delete(output);
  }
  for (const file of outdated) rmSync(file, { force: true });
}

async function typesOf(file: OperationsFile, all: OperationsFile[], schema: GraphQLSchema): Promise<string> {
  const documents = all.map((each) => ({ ...each, type: each === file ? 'standard' : 'external' }) as const);
  const output = await operationTypes.plugin(schema, documents, {
    ...CONFIG,
    importSchemaTypesFrom: '~@countersign/api',
    namespacedImportName: 'Types',
    namingConvention: 'keep',
  });
  return typeof output === 'string' ? output : output.content;
}

function importsFor(types: string): string {
  const needed = /\bTypes\.|Variables = /.test(types);
  return needed ? "import type * as Types from '@countersign/api';\n" : '';
}

function documentsOf(file: OperationsFile, operations: Record<string, DocumentNode>): string {
  const constants = file.document.definitions.flatMap((definition) => {
    if (definition.kind !== Kind.OPERATION_DEFINITION) return [];
    const name = definition.name?.value;
    const withFragments = name === undefined ? undefined : operations[name];
    if (!name || !withFragments) throw new Error(`Give every operation in ${file.location} a name.`);
    const result = name + definition.operation.charAt(0).toUpperCase() + definition.operation.slice(1);
    const text = JSON.stringify(print(withFragments).replace(/\n\s*/g, ' '));
    return `export const ${name}Document: Types.TypedDocument<${result}, ${result}Variables> = ${text};\n`;
  });
  return `\n${constants.join('')}`;
}

function find(pattern: string): string[] {
  return globSync(pattern, { cwd: ROOT })
    .map((file) => path.join(ROOT, file))
    .sort();
}

function readSchema(): DocumentNode {
  return readDocument(path.join(ROOT, 'libs/api/schema.graphql'));
}

function readDocument(file: string): DocumentNode {
  return parse(new Source(readFileSync(file, 'utf8'), path.relative(ROOT, file)));
}
