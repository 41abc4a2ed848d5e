import path from 'node:path';
import type { ESLint, Rule } from 'eslint';
import { findChain, type Import, importsBelow, importsOf, parseImports } from './import-graph.ts';

const FEATURE_FOLDER = /^.*\/apps\/server\/src\/[^/]+(?=\/)/;
const dependenciesByFeature = new Map<string, Set<string>>();

function featureOf(file: string): string | undefined {
  return FEATURE_FOLDER.exec(file)?.[0];
}

function featuresUsedBy(feature: string): Set<string> {
  const used =
    dependenciesByFeature.get(feature) ??
    new Set(importsBelow(feature).flatMap(({ target }) => featureOf(target) ?? []));
  dependenciesByFeature.set(feature, used);
  return used;
}

function filesLoadedBy(file: string): string[] {
  return importsOf(file).flatMap(({ target, typeOnly }) => (typeOnly ? [] : target));
}

/** A rule that reports each import for which `chainBack` finds a way back to where it started. */
function cycleRule(
  what: string,
  chainBack: (file: string, imported: Import) => string[] | undefined,
): Rule.RuleModule {
  return {
    meta: { type: 'problem', schema: [] },
    create: (context) => ({
      Program() {
        for (const imported of parseImports(context.filename, context.sourceCode.text)) {
          const names = chainBack(context.filename, imported)?.map((node) => path.basename(node));
          if (!names) continue;
          context.report({
            loc: context.sourceCode.getLocFromIndex(imported.position),
            message: `These ${what} import each other: ${[...names.slice(-1), ...names].join(' → ')}.`,
          });
        }
      },
    }),
  };
}

export const cycles: ESLint.Plugin = {
  rules: {
    'between-files': cycleRule('files', (file, { target, typeOnly }) =>
      typeOnly ? undefined : findChain(target, file, filesLoadedBy),
    ),
    // Between features a type counts too: it ties them together just as well.
    'between-features': cycleRule('features', (file, { target }) => {
      const [own, other] = [featureOf(file), featureOf(target)];
      return own && other && own !== other ? findChain(other, own, featuresUsedBy) : undefined;
    }),
  },
};
