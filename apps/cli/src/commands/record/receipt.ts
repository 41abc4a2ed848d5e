import { defineCommand, defineGroup, EXIT, optionalArgument, repoOption } from '../../kit';
import { describeCommit, keyOption } from './verify';

const key = defineCommand({
  name: 'key',
  summary: 'Print the public key that verifies the receipts made here',
  examples: ['receipt key > countersign.pub'],
  parameters: {},
  async run() {
    const publicKey = await (await import('./public-key')).ownKeyText();
    return { value: { publicKey }, lines: publicKey.trim().split('\n') };
  },
});

const show = defineCommand({
  name: 'show',
  summary: "Print the statement in a commit's receipt",
  examples: ['receipt show', 'receipt show HEAD~2'],
  parameters: { commit: optionalArgument('commit', 'default: HEAD'), repo: repoOption, key: keyOption },
  async run({ commit, ...where }) {
    const { checkReceipts } = await import('./trust');
    const [checked] = await checkReceipts(commit ?? 'HEAD', where);
    if (checked?.status !== 'VERIFIED') {
      return {
        value: null,
        lines: checked ? describeCommit(checked) : ['Name one commit.'],
        exitCode: EXIT.failed,
      };
    }
    return { value: checked.statement, lines: JSON.stringify(checked.statement, null, 2).split('\n') };
  },
});

export const receiptCommands = defineGroup('receipt', 'Read receipts, and get the key to verify them', [
  show,
  key,
]);
