import { stemmer } from 'stemmer';
import { STOP_WORDS } from './stop-words';

/** Scripts that put no spaces between words, or that join particles to them. */
const UNSPACED_SCRIPTS = ['Han', 'Katakana', 'Hiragana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar'];
const UNSPACED_RUN = new RegExp(`(${UNSPACED_SCRIPTS.map((name) => `\\p{scx=${name}}+`).join('|')})`, 'u');
const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}_]*(?:\+\+|#(?![\p{L}\p{N}]))?/gu;
const CHARACTER = /\P{M}\p{M}*/gu;
/** In `parseHTTPHeader` and `parse_http_header`, but not in `APIs`. */
const IDENTIFIER_JOINT = /_+|(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
const ACCENTS = /(?<=[\p{sc=Latin}\p{sc=Greek}])\p{M}+/gu;
const LONGEST_TERM = 64;
const SHORTEST_STEM = 4;
const LONGEST_ENDING = 5;

type Purpose = 'index' | 'query';

/** The terms under which a text is found. `seen` saves analysing a word again within one batch of texts. */
export function indexTerms(text: string, seen = new Map<string, string[]>()): string[] {
  const terms: string[] = [];
  for (const word of wordsOf(text)) {
    let known = seen.get(word);
    if (!known) seen.set(word, (known = termsOfWord(word, 'index')));
    for (const term of known) terms.push(term);
  }
  return terms;
}

/** Each once, and sorted, so that the order of the words cannot change how a score is rounded. */
export function queryTerms(query: string): string[] {
  return [...new Set(wordsOf(query).flatMap((word) => termsOfWord(word, 'query')))].sort();
}

/** Whether a term may be that of the query's last word, once that is typed to its end. */
export function completesLastWord(query: string): (term: string) => boolean {
  const word = /\s$/.test(query) ? '' : (wordsOf(query).at(-1) ?? '');
  const typed = folded(word.split(IDENTIFIER_JOINT).at(-1) ?? '');
  if (typed === '') return () => false;
  // A term is a stem, so what was typed can also be past its end: "migrati" is on its way to "migrat".
  const isPastStem = (term: string): boolean =>
    term.length >= SHORTEST_STEM && typed.length - term.length <= LONGEST_ENDING && typed.startsWith(term);
  return (term) => term.startsWith(typed) || isPastStem(term);
}

function folded(word: string): string {
  return word.slice(0, LONGEST_TERM).toLowerCase().normalize('NFD').replace(ACCENTS, '');
}

function wordsOf(text: string): string[] {
  return text.normalize('NFKC').match(WORD) ?? [];
}

function termsOfWord(word: string, purpose: Purpose): string[] {
  // Splitting on a group puts what it matched at the odd places.
  return word
    .split(UNSPACED_RUN)
    .flatMap((piece, place) => (place % 2 === 1 ? characterPairs(piece, purpose) : identifierTerms(piece)));
}

/** Pairs need no dictionary, so they are the same on every machine. Single characters serve one-character queries. */
function characterPairs(run: string, purpose: Purpose): string[] {
  const characters = run.match(CHARACTER) ?? [];
  const pairs = characters.slice(1).map((second, index) => `${characters[index] ?? ''}${second}`);
  return purpose === 'query' && pairs.length > 0 ? pairs : [...characters, ...pairs];
}

function identifierTerms(identifier: string): string[] {
  const parts = identifier.split(IDENTIFIER_JOINT).filter(Boolean);
  return (parts.length > 1 ? [...parts, parts.join('')] : parts)
    .map(folded)
    .filter((part) => !STOP_WORDS.has(part))
    .map((part) => (/^[a-z]+$/.test(part) ? stemmer(part) : part));
}
