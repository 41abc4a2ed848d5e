import { messageOf } from '@countersign/core';
import { columns, defineCommand, EXIT, type Line, MARKS, repoOption } from '../../kit';
import type { Finding } from './probe';

const STATUS_MARKS: Record<Finding['status'], Line> = {
  OK: MARKS.good,
  WARNING: MARKS.notable,
  FAILED: MARKS.bad,
};

export const doctorCommand = defineCommand({
  name: 'doctor',
  summary: 'Check this machine, the data folder and the project, and say what to fix',
  details: 'It starts no server. Exits 1 when a probe fails; a warning does not count.',
  examples: ['doctor', 'doctor --repo ~/code/shop --json'],
  parameters: { repo: repoOption },
  async run(context) {
    const { PROBES } = await import('./probes');
    const probes = await Promise.all(
      Object.entries(PROBES).map(async ([name, probe]) => ({
        name,
        ...(await probe(context).catch((error: unknown): Finding => ({
          status: 'FAILED',
          message: messageOf(error),
        }))),
      })),
    );
    const ok = probes.every(({ status }) => status !== 'FAILED');
    return {
      value: { ok, probes },
      lines: columns(
        probes.map(({ name, status, message }) => [[STATUS_MARKS[status], ` ${name}`], message]),
      ),
      exitCode: ok ? EXIT.done : EXIT.failed,
    };
  },
});
