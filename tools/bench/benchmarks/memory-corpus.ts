import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

const SENTENCE = /(?<=^|[.!?] |\n)[A-Z][A-Za-z]*(?:[,;:]? [\w'"`/()[\]-]+){4,40}[.:](?=\s)/g;
const OPENINGS = ['How do I', 'What should we know about', 'Why does the', 'Is there a way to', 'When do we'];

/** Distinct sentences from the installed packages' manuals and comments: real prose, and the same for one lockfile. */
export function naturalSentences(packages: string, count: number): string[] {
  const sentences = new Map<string, string>();
  const files = readdirSync(packages, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /\.(?:mdx?|[cm]?[jt]s)$/.test(entry.name))
    .map((entry) => path.join(entry.parentPath, entry.name))
    .sort();
  const isProse = (file: string): boolean => /\.(?:mdx?|d\.ts)$/.test(file);
  for (const file of [...files.filter(isProse), ...files.filter((other) => !isProse(other))]) {
    const text = readFileSync(file, 'utf8')
      .replace(/^[ \t]*(?:\/\*\*|\*\/?|\/\/|-)?[ \t]*/gm, '')
      .replace(/(?<=[a-z,])\n(?=[a-z`])/g, ' ');
    // The copy lets go of the file's text.
    for (const [sentence] of text.matchAll(SENTENCE))
      sentences.set(sentence.toLowerCase(), structuredClone(sentence));
    if (sentences.size >= count) return [...sentences.values()].slice(0, count);
  }
  throw new Error(`${packages} holds only ${sentences.size} sentences, and ${count} are needed.`);
}

/** Whole questions, each about the middle of one sentence. */
export function questionsAbout(sentences: readonly string[], count: number): string[] {
  return Array.from({ length: count }, (_, index) => {
    const words = sentences[Math.floor((index * sentences.length) / count)]?.slice(0, -1).split(' ') ?? [];
    return `${OPENINGS[index % OPENINGS.length] ?? ''} ${words.slice(1, 9).join(' ')}?`;
  });
}
