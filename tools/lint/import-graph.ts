import { existsSync, globSync, readFileSync } from 'node:fs';
import path from 'node:path';
import ts from 'typescript';

export interface Import {
  /** The imported file. */
  target: string;
  typeOnly: boolean;
  /** The offset of the statement in the importing file. */
  position: number;
}

const importsByFile = new Map<string, Import[]>();

/** A file's static imports and re-exports of its own project. Nx watches those between projects. */
export function parseImports(file: string, text: string): Import[] {
  const source = ts.createSourceFile(file, text, ts.ScriptTarget.Latest);
  return source.statements.flatMap((statement) => {
    if (!ts.isImportDeclaration(statement) && !ts.isExportDeclaration(statement)) return [];
    const specifier = statement.moduleSpecifier;
    const target = specifier && ts.isStringLiteral(specifier) ? resolve(file, specifier.text) : undefined;
    return target ? [{ target, typeOnly: isTypeOnly(statement), position: statement.getStart(source) }] : [];
  });
}

export function importsOf(file: string): Import[] {
  const imports = importsByFile.get(file) ?? parseImports(file, readFileSync(file, 'utf8'));
  importsByFile.set(file, imports);
  return imports;
}

/** The imports of a folder's source, without its tests. */
export function importsBelow(folder: string): Import[] {
  const files = globSync('**/*.ts', { cwd: folder, exclude: ['**/*.spec.ts', '**/testing/**'] });
  return files.flatMap((file) => importsOf(path.join(folder, file)));
}

/** The shortest chain of nodes that starts at `from` and ends at `to`. */
export function findChain(
  from: string,
  to: string,
  next: (node: string) => Iterable<string>,
): string[] | undefined {
  // A Map's iterator also visits the entries that are added on the way, which makes it the queue.
  const chains = new Map([[from, [from]]]);
  for (const [node, chain] of chains) {
    if (node === to) return chain;
    for (const neighbour of next(node))
      if (!chains.has(neighbour)) chains.set(neighbour, [...chain, neighbour]);
  }
  return undefined;
}

function isTypeOnly(statement: ts.ImportDeclaration | ts.ExportDeclaration): boolean {
  if (ts.isExportDeclaration(statement)) return statement.isTypeOnly;
  return statement.importClause?.phaseModifier === ts.SyntaxKind.TypeKeyword;
}

function resolve(importer: string, specifier: string): string | undefined {
  if (!specifier.startsWith('.')) return undefined;
  const base = path.resolve(path.dirname(importer), specifier);
  return [`${base}.ts`, path.join(base, 'index.ts'), base].find(
    (file) => /\.[jt]s$/.test(file) && existsSync(file),
  );
}
