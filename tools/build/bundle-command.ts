import { readdirSync, rmSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import { build, type Plugin } from 'rolldown';
import { ROOT, writeIfChanged } from './files.ts';

const FOLDER = path.join(ROOT, 'dist/cli');
const BUILTIN = '\0builtin:';

/**
 * Writes dist/cli, which needs no node_modules. It is in pieces, so that a start loads only what it uses. Esbuild would
 * put all that a library's index names into the first piece.
 */
export async function bundleCommand(): Promise<void> {
  const { output } = await build({
    cwd: ROOT,
    input: 'apps/cli/src/main.ts',
    platform: 'node',
    external: ['pg-native', 'bufferutil', 'utf-8-validate'],
    transform: { target: 'node24', define: { 'process.env.NODE_ENV': '"production"' } },
    plugins: [requiredBuiltins],
    logLevel: 'silent',
    write: false,
    output: {
      format: 'esm',
      entryFileNames: 'main.mjs',
      chunkFileNames: '[name]-[hash].mjs',
      comments: false,
    },
  });
  const pieces = output.filter((file) => file.type === 'chunk');
  // The entry goes last, so that it never names a piece that is not there yet.
  for (const { fileName, code } of pieces.toSorted((a, b) => Number(a.isEntry) - Number(b.isEntry)))
    writeIfChanged(path.join(FOLDER, fileName), code);
  for (const name of readdirSync(FOLDER))
    if (!pieces.some(({ fileName }) => fileName === name)) rmSync(path.join(FOLDER, name));
}

/** An `import` of one of Node's modules reads all its exports, and so loads what those put off, such as all of `fetch`. */
const requiredBuiltins: Plugin = {
  name: 'required-builtins',
  resolveId: (name, _importer, { kind }) =>
    // The bundler's own helpers, which the stand-ins need, import node:module.
    kind === 'import-statement' && isBuiltin(name) && name !== 'node:module'
      ? { id: BUILTIN + name, moduleSideEffects: false }
      : null,
  load: (id) =>
    id.startsWith(BUILTIN)
      ? `module.exports = process.getBuiltinModule('${id.slice(BUILTIN.length)}');`
      : null,
};
