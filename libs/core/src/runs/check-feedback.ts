import { isUnderWay, type ValidationStatus } from '../sessions/statuses';
import { statusInWords } from '../sessions/transitions';
import { listOf, plainText } from '../text';

const OUTPUT_QUOTED = 6000;

export interface CheckResult {
  name: string;
  command: string;
  status: ValidationStatus;
  exitCode: number | null;
  /** Needed only of a check that has not passed. */
  output: string;
  /** What the machine lacks to run it. */
  machineFault?: string | null;
}

export type Verdict =
  | { state: 'PENDING' }
  | { state: 'PASSED' }
  /** No attempt could change that. */
  | { state: 'CANNOT_RUN'; reason: string }
  /** `reason` is a sentence for people. `feedback` adds the output, for whoever tries again. */
  | { state: 'FAILED'; reason: string; feedback: string };

/** Waits for every check, so that one attempt hears of all failures. Only a pass counts as one. */
export function checksVerdict(results: readonly CheckResult[]): Verdict {
  if (results.some(({ status }) => isUnderWay(status))) return { state: 'PENDING' };
  const failed = results.filter(({ status }) => status !== 'PASSED');
  if (failed.length === 0) return { state: 'PASSED' };
  const stopped = failed.find(({ machineFault }) => machineFault);
  if (stopped) return cannotRun(stopped);
  return {
    state: 'FAILED',
    reason: `${failed.length > 1 ? 'The checks' : 'The check'} ${listOf(failed.map(({ name }) => name))} did not pass.`,
    feedback: failed.map(describeResult).join('\n\n'),
  };
}

/** A reproduction does its job by failing. A command that the shell cannot find or run shows nothing. */
export function reproductionVerdict(result: CheckResult): Verdict {
  if (isUnderWay(result.status)) return { state: 'PENDING' };
  if (result.machineFault) return cannotRun(result);
  if (result.status === 'FAILED' && result.exitCode !== 126 && result.exitCode !== 127)
    return { state: 'PASSED' };
  return {
    state: 'FAILED',
    reason: 'The reproduction did not show the failure.',
    feedback: describeResult(result),
  };
}

function cannotRun({ name, machineFault }: CheckResult): Verdict {
  return { state: 'CANNOT_RUN', reason: `This machine could not run ${name}. ${machineFault ?? ''}` };
}

export function describeResult({ name, command, status, exitCode, output }: CheckResult): string {
  const ending = `${statusInWords(status)}${exitCode ? ` with exit code ${exitCode}` : ''}`;
  return `${name} (${command}): ${ending}\n${excerpt(output, OUTPUT_QUOTED)}`.trimEnd();
}

/** The start and, above all, the end of some output, as plain text. */
export function excerpt(output: string, length: number): string {
  const text = plainText(output).trim();
  if (text.length <= length) return text;
  const head = Math.floor(length / 4);
  return `${text.slice(0, head)}\n[${text.length - length} characters left out]\n${text.slice(head - length)}`;
}
