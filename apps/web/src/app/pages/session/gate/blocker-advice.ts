const OR_WAIVE = 'or waive this when you approve.';

/**
 * The server's next action names a command, for terminals and agents. These say the same in terms of the page.
 * A blocker that is missing here has advice that depends on its cause, and keeps the server's.
 */
const ADVICE: Partial<Record<string, string>> = {
  NO_CHANGES:
    'Edit files in its workspace and take a checkpoint, or give an agent the work on the Agent tab.',
  NO_CHECKS: `Commit a \`countersign.yml\` that names some, ${OR_WAIVE}`,
  CHECK_FAILED: 'Read its output, correct the change and check again.',
  CHECK_FAILS_ON_BASE: `Make it pass, ${OR_WAIVE}`,
  NOT_PROVED: `Add such a test, ${OR_WAIVE}`,
  HOOK_FAILED: 'Read their output, correct the change or the commit message, and check again.',
  SECRET: 'Remove it. If it is no real secret, waive this when you approve.',
  FLAGGED: `Look at it, then undo it ${OR_WAIVE}`,
  NOT_APPROVED: 'Review the diff, then approve or request changes.',
  CONFLICT:
    'Resolve it in the workspace and check again. Accepting keeps each file that has no conflict markers as it is.',
};

export function adviceFor(blocker: { code: string; nextAction: string }, checksRunning: boolean): string {
  if (blocker.code === 'CHECKS_PENDING')
    return checksRunning ? 'The results appear here.' : 'Run the checks.';
  return ADVICE[blocker.code] ?? blocker.nextAction;
}
