const RULE = /^([^\s#:=][^#:=\n]*)::?(?![:=])(.*(?:\n(?:\t.*|(?=\n*\t)))*)/gm;

export const MAKEFILE = /^((GNUm|M|m)akefile|.*\.mk)$/;

interface Rule {
  targets: string[];
  /** Its prerequisites and its recipe. */
  body: string;
}

export function rulesOf(makefile: string): Rule[] {
  return [...makefile.matchAll(RULE)].map(([, targets = '', body = '']) => ({
    targets: targets.trim().split(/\s+/),
    body,
  }));
}

/** Variables, and special and pattern rules, bear on every target. */
export function withoutUnusedRules(makefile: string, words: ReadonlySet<string>): string {
  const isUsed = (target: string): boolean => words.has(target) || /^\.(?!PHONY)[A-Z]|[%$]/.test(target);
  return makefile.replace(RULE, (rule, targets: string) =>
    targets.trim().split(/\s+/).some(isUsed) ? rule : '',
  );
}
