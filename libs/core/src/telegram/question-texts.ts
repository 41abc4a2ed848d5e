interface ToldQuestion {
  status: string;
  options: readonly string[];
  freeText: boolean;
  needsComment: readonly string[];
  answer: string | null;
  answeredBy: string | null;
  withdrawnBecause: string | null;
}

export function howToReply({ freeText, needsComment: [option] }: ToldQuestion): string {
  if (option !== undefined) return `To ${option}, reply to this message with “${option}: your reason”.`;
  return freeText ? 'Reply to this message to answer in your own words.' : '';
}

export function howItClosed({ status, answer, answeredBy, options, withdrawnBecause }: ToldQuestion): string {
  if (status === 'EXPIRED') return 'It has expired.';
  if (answer === null) return `Withdrawn. ${withdrawnBecause ?? ''}`;
  // Free text stays with its question, from which it can be erased.
  return `${answeredBy ?? 'Someone'} answered${options.includes(answer) ? `: ${answer}` : '.'}`;
}
