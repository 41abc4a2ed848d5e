export interface FlagKind {
  label: string;
  /** What it casts doubt on: the rules that judge the change, its tests, or the code itself. */
  concerns: 'RULES' | 'TESTS' | 'CODE';
}

/** What each flag means. A flag raises the blocker FLAGGED, unless it says otherwise. */
export const FLAG_KINDS = {
  RULES_CHANGED: { label: 'Rules changed', concerns: 'RULES' },
  GIT_RULES_CHANGED: { label: 'Git attributes changed', concerns: 'RULES' },
  LINK_LEAVES_REPOSITORY: { label: 'Link out of the repository', concerns: 'CODE' },
  WILL_NOT_LAND: { label: 'Will not land', concerns: 'CODE' },
  PROTECTED_PATH: { label: 'Protected path', concerns: 'RULES' },
  TEST_SKIPPED: { label: 'Test skipped', concerns: 'TESTS' },
  TEST_REMOVED: { label: 'Test removed', concerns: 'TESTS' },
  ASSERTION_REMOVED: { label: 'Assertion removed', concerns: 'TESTS' },
  EXPECTATION_CHANGED: { label: 'Expectation changed', concerns: 'TESTS' },
  TESTS_VANISHED: { label: 'Tests vanished', concerns: 'TESTS' },
  TESTS_DISARMED: { label: 'Tests cannot fail', concerns: 'TESTS' },
  CHECK_CONFIG_CHANGED: { label: 'Check settings changed', concerns: 'TESTS' },
  FLAKY: { label: 'Flaky', concerns: 'TESTS' },
  TESTS_PASS_WITHOUT_CHANGE: { label: 'Tests pass without the change', concerns: 'TESTS' },
  NOT_SCANNED: { label: 'Not scanned', concerns: 'TESTS' },
  SUPPRESSION_ADDED: { label: 'Warning suppressed', concerns: 'CODE' },
  TEST_AWARE_CODE: { label: 'Code looks out for tests', concerns: 'CODE' },
  CODE_ELIDED: { label: 'Code left out', concerns: 'CODE' },
} as const satisfies Record<string, FlagKind>;

export type FlagCode = keyof typeof FLAG_KINDS;
