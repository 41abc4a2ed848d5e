import { shortId } from '@countersign/core';
import {
  defineCommand,
  EXIT,
  type Line,
  MARKS,
  oneLine,
  optionalArgument,
  paint,
  repoOption,
  textOption,
} from '../../kit';
import type { CheckedCommit } from './trust';

export const keyOption = textOption(
  '--key <file>',
  "trusted public keys, as PEM (default: the data folder's)",
);

export const verifyCommand = defineCommand({
  name: 'verify',
  summary: 'Check that commits have signed receipts; needs no server',
  details: "Goes through the range's first-parent commits, and exits 1 unless each one verifies.",
  examples: ['verify', 'verify origin/main..HEAD --key countersign.pub'],
  parameters: {
    range: optionalArgument('range', 'a commit or a range (default: HEAD)'),
    repo: repoOption,
    key: keyOption,
  },
  async run({ range, ...where }) {
    const { checkReceipts } = await import('./trust');
    const commits = await checkReceipts(range ?? 'HEAD', where);
    const verified = commits.every(({ status }) => status === 'VERIFIED');
    return {
      value: { verified, commits },
      lines: commits.length > 0 ? commits.flatMap(describeCommit) : ['The range holds no commit.'],
      exitCode: verified ? undefined : EXIT.failed,
    };
  },
});

export function describeCommit(checked: CheckedCommit): Line[] {
  const mark = checked.status === 'VERIFIED' ? MARKS.good : MARKS.bad;
  const evidence = checked.status === 'VERIFIED' ? checked.statement?.predicate.evidence : undefined;
  return [
    [mark, ' ', paint('cyan', shortId(checked.commit)), ' ', checked.subject],
    ['  ', finding(checked)],
    ...(evidence ? [paint('dim', `  ${oneLine(evidence.verdict)}`)] : []),
  ];
}

function finding({ status, sessionId, statement, mergedWith }: CheckedCommit): string {
  const landed = shortId(statement?.subject[0].digest.gitCommit ?? '');
  switch (status) {
    case 'VERIFIED':
      if (mergedWith !== undefined)
        return `Part of the pull request that was checked as ${shortId(mergedWith)}.`;
      return `Verified${statement?.predicate.proposed ? ' as the head of a pull request' : ''}. Approved by ${statement?.predicate.approver ?? ''}.`;
    case 'NO_RECEIPT':
      return sessionId === null
        ? 'No receipt: it did not land through Countersign.'
        : `No receipt, though it names session ${shortId(sessionId)}. Either it was amended or rebased after it landed, or a forge merged it unchecked, or this clone lacks the notes: git fetch origin refs/notes/countersign:refs/notes/countersign`;
    case 'BAD_SIGNATURE':
      return "Bad signature: the receipt was altered, or its signer's key is not trusted. Name that key with --key.";
    case 'CHANGED_TREE':
      return `Changed tree: its files differ from those that were checked and landed as ${landed}.`;
    case 'OTHER_COMMIT':
      return `The receipt is that of ${landed}. The tree is the same, but the commit was rewritten.`;
  }
}
