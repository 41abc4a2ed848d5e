import { plural } from '@countersign/core';
import { connect, defineCommand, defineGroup, EXIT, MARKS, withSpinner } from '../../kit';
import { VerifyJournalDocument } from './record.generated';

const verify = defineCommand({
  name: 'verify',
  summary: 'Check every hash chain, and compare the chains with the receipts',
  details: 'Exits 1 when an entry was edited, removed or cut off.',
  examples: ['journal verify'],
  parameters: {},
  async run(_, output) {
    const client = await connect(output);
    const { verifyJournal: audit } = await withSpinner(output, 'Verifying', () =>
      client.request(VerifyJournalDocument, {}),
    );
    if (audit.faults.length > 0) {
      return {
        value: audit,
        lines: audit.faults.map((fault) => [MARKS.bad, ' ', fault]),
        exitCode: EXIT.failed,
      };
    }
    const counts = `${plural(audit.chains, 'chain')} and ${plural(audit.receipts, 'receipt')}`;
    return { value: audit, lines: [[MARKS.good, ` The journal is whole: ${counts} agree.`]] };
  },
});

export const journalCommands = defineGroup('journal', 'Check the record of who did what', [verify]);
