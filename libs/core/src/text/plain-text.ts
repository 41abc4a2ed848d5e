const ESC = '\u001b';
const BELL = '\u0007';
const CONTROL_SEQUENCE = String.raw`\[[0-?]*[ -/]*(?:[@-~]|$)`;
const TITLE_OR_LINK = String.raw`\][^${BELL}${ESC}\n]*${BELL}?`;
const SHORT_ESCAPE = '[ -/]*[0-~]?';
const ESCAPE = new RegExp(`${ESC}(?:${CONTROL_SEQUENCE}|${TITLE_OR_LINK}|${SHORT_ESCAPE})`, 'g');
const TO_LINE_START = new RegExp(String.raw`${ESC}\[[01]?G`, 'g');
const UNPRINTABLE = /[^\P{Cc}\t\n\r]/gu;

/** Terminal output as a model sees it: no escape sequences, and only the last frame of a redrawn line. */
export function plainText(terminalOutput: string): string {
  const text = terminalOutput.replace(TO_LINE_START, '\r').replace(ESCAPE, '').replace(UNPRINTABLE, '');
  return text.includes('\r') ? text.split('\n').map(lastFrame).join('\n') : text;
}

function lastFrame(line: string): string {
  return line.split('\r').findLast((frame) => frame !== '') ?? '';
}
