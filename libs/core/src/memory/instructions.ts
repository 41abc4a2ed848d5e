import type { MemoryScope } from './memory';

export interface Instruction {
  text: string;
  scope: Extract<MemoryScope, 'USER' | 'PROJECT'>;
}

const OPENING =
  /^(?:(?:please|also|and|but|oh|btw|by the way|from now on|for the future),?\s+)*(remember|(?:keep|bear) in mind|(?:don['’]?t|do not|never) forget|note)\b(.*)$/is;
/** What sets a fact off from its opening. With none, as in "Remember the user's choice", it is a task. */
const FACT =
  /^(?:\s*[:,]\s*(?:that\s+)?|\s+that\s+|\s+(?=(?:I|we|our|my)\b)|\s+to\s+(?=(?:always|never)\b))(.+)$/is;

const TASK_VERBS =
  'add|change|check|clean|convert|correct|create|debug|delete|drop|figure|find|fix|handle|implement|investigate|look|make|migrate|move|refactor|remove|rename|repair|replace|resolve|revert|rewrite|sort|update|upgrade|write';
const TASK_CLAUSE = new RegExp(
  String.raw`(?:^|[,;:—–]\s*|\s-+\s|\b(?:so|then)\s+)(?:(?:and|so|then|now|just|go)\s+)*(?:${TASK_VERBS})\b|\band (?:${TASK_VERBS}) (?:it|this|that|them)\b|\b(?:please|can you|could you|needs? (?:fixing|to be fixed))\b`,
  'i',
);
const TASK_ABOUT_IT = new RegExp(
  String.raw`^(?:(?:please|so|now|can you|could you),?\s+)*(?:${TASK_VERBS})(?: into| out)?(?:\W*$| (?:it|them|why)\b| (?:this|that)\W*$)`,
  'i',
);
const FOR_NOW =
  /\b(?:currently|right now|at the moment|for now|today|yesterday|this time|th(?:is|e) (?:task|change|run|session|pr|bug|issue|ticket)|above|below)\b/i;
const FAULT =
  /\b(?:fail(?:s|ed|ing)?|broken?|crash(?:es|ed|ing)?|bug|missing|wrong|(?:does|do|is)(?:n['’]t| not) work(?:ing)?)\b/i;
const CONDITION = /\b(?:without|unless|if|whenever|always|never)\b/i;

const EVERYWHERE =
  /\b(?:(?:all|every|any|across)(?: of)?(?: my)? (?:projects?|repos?|repositor(?:y|ies))|globally)\b/i;
const HERE = /\b(?:here|(?:this|the|our) (?:repo|repository|project|codebase|package|app|service|folder))\b/i;
const PERSONAL =
  /\b(?:I(?: (?:really|generally|usually))? (?:prefer|like|want|hate|dislike|always|never|am|don['’]t (?:like|want))|I['’]m|my (?:name|time ?zone|editor|preference)|call me)\b/i;

/** The facts that a person asks to have remembered. In doubt it finds none: a wrong memory misleads every later plan. */
export function findInstructions(message: string): Instruction[] {
  const sentences = sentencesOf(message);
  return sentences.flatMap((sentence, index) => {
    const [, opening = '', rest = ''] = OPENING.exec(sentence) ?? [];
    const text = FACT.exec(rest)?.[1]?.trim();
    if (!text || !isLasting(text, opening) || TASK_ABOUT_IT.test(sentences[index + 1] ?? '')) return [];
    return [{ text, scope: scopeOf(text) }];
  });
}

/** Whether the message asks for nothing but to have facts remembered. */
export function isOnlyInstructions(message: string): boolean {
  const { length } = findInstructions(message);
  return length > 0 && length === sentencesOf(message).length && !/```|^\s*>/m.test(message);
}

/** Code and quotations are someone else's words. */
function sentencesOf(message: string): string[] {
  return message
    .replace(/(`{3,})[^]*?(?:\1|$)/g, '\n')
    .replace(/(?<=[\p{L},])\r?\n(?=\p{Ll})/gu, ' ')
    .split(/\n|(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+/)
    .map((sentence) => sentence.trim().replace(/^(?:[-*•]|\d+\))\s+/, ''))
    .filter((sentence) => sentence !== '' && !sentence.startsWith('>'));
}

function isLasting(fact: string, opening: string): boolean {
  if (!/\s/.test(fact) || /[?:]$/.test(fact) || TASK_CLAUSE.test(fact) || FOR_NOW.test(fact)) return false;
  // "Note that" mostly introduces the fault that the task is about.
  return opening.toLowerCase() !== 'note' || !FAULT.test(fact) || CONDITION.test(fact);
}

function scopeOf(fact: string): Instruction['scope'] {
  if (HERE.test(fact)) return 'PROJECT';
  return EVERYWHERE.test(fact) || PERSONAL.test(fact) ? 'USER' : 'PROJECT';
}
