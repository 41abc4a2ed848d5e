import type { ProjectFiles, Toolchain } from './toolchain';

/** In the order in which make looks for them. */
export const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];

const CHECK_TARGETS = ['lint', 'check', 'test'];
const RULE = /^([\w][^:=#\n]*)::?(?![:=])(.*(?:\n\t.*)*)/gm;
const REWRITES_FILES = /\s--(?:fix|write)(?![\w-])|\bgofmt\b.*\s-w\b/;

export function detectMake({ contents }: ProjectFiles): Toolchain | undefined {
  const makefile = MAKEFILES.map((name) => contents.get(name)).find((text) => text !== undefined);
  if (makefile === undefined) return undefined;
  const targets = [...makefile.replaceAll('\r', '').matchAll(RULE)].flatMap(([, names = '', recipe = '']) =>
    REWRITES_FILES.test(recipe) ? [] : names.split(/\s+/),
  );
  const found = CHECK_TARGETS.filter((target) => targets.includes(target));
  return {
    name: 'make',
    setup: null,
    checks: Object.fromEntries(found.map((target) => [target, `make ${target}`])),
  };
}
