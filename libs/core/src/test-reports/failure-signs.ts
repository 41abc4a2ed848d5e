const LOAD_SIGNS = [
  /Cannot find (module|package)|ERR_MODULE_NOT_FOUND|does not provide an export named/,
  /Test suite failed to run|Failed to (load url|resolve import)|\berror TS\d+:|^SyntaxError: /m,
  /\b(ModuleNotFound|Import)Error\b|ERROR collecting|^collection failure/m,
  /\[(build|setup) failed\]|could not compile|^error\[E\d+\]/m,
  /COMPILATION ERROR|Compilation failed|cannot find symbol|NoClassDefFoundError/,
];

const ASSERTION_SIGNS = [
  /Assertion(Failed)?Error|ERR_ASSERTION|ComparisonFailure|\bexpect\((received|jest\.fn\(\))\)/,
  /^E +assert |^ *--- FAIL: |panicked at /m,
];

export function showsAssertion(text: string): boolean {
  return ASSERTION_SIGNS.some((sign) => sign.test(text));
}

/** An assertion that failed shows that some test did load. */
export function showsFailureToLoad(text: string): boolean {
  return !showsAssertion(text) && LOAD_SIGNS.some((sign) => sign.test(text));
}
