import { createCssVariablesTheme, createHighlighterCoreSync, type GrammarState } from 'shiki/core';
import { createJavaScriptRegexEngine } from 'shiki/engine/javascript';
import { inBlocks } from '../in-blocks';
import type { Language, SyntaxToken } from './languages';

const LINES_PER_TASK = 20;
const MAX_LINE_LENGTH = 1000;
/** A grammar's first line pays for compiling it, which takes a slow phone longer than Shiki allows by default. */
const MAX_LINE_MS = 5000;

/** Colours are CSS variables, so light and dark need no second pass. */
const theme = createCssVariablesTheme({ name: 'variables', variablePrefix: '--syntax-' });
const shiki = createHighlighterCoreSync({
  themes: [theme],
  langs: [],
  engine: createJavaScriptRegexEngine({ forgiving: true }),
});

/** Tokenises consecutive lines a few at a time, so that the page stays responsive. */
export async function tokenize(
  lines: readonly string[],
  language: Language,
  signal: AbortSignal,
): Promise<SyntaxToken[][]> {
  if (!shiki.getLoadedLanguages().includes(language.name)) await shiki.loadLanguage(language.load());
  const result: SyntaxToken[][] = [];
  let grammarState: GrammarState | undefined;
  for (const slice of inBlocks(lines, LINES_PER_TASK)) {
    await new Promise((resolve) => setTimeout(resolve));
    signal.throwIfAborted();
    // Shiki would drop the CR of a CRLF; a space keeps every token's length.
    const tokens = shiki.codeToTokensBase(slice.join('\n').replaceAll('\r', ' '), {
      lang: language.name,
      theme: 'variables',
      grammarState,
      tokenizeMaxLineLength: MAX_LINE_LENGTH,
      tokenizeTimeLimit: MAX_LINE_MS,
    });
    grammarState = shiki.getLastGrammarState(tokens);
    result.push(
      ...tokens.map((line) => line.map((token) => ({ text: token.content, colour: token.color || null }))),
    );
  }
  return result;
}
