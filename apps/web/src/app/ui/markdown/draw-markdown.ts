import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { languageOf } from '../syntax/languages';

type Child = Node | string;

/** Longer text is shown plain: some inputs take the lexer more than linear time. */
const MAX_LENGTH = 50_000;
const MAX_HIGHLIGHTED_LINES = 1000;
const FOLLOWABLE = /^(?:https?:\/\/|mailto:)/i;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', nbsp: '\u00a0' };

/**
 * Builds nodes from the lexer's tokens, and never parses a string as markup. HTML stays text, and an image is a link
 * that a person may follow, so nothing in the text can run, hide itself or make the page call another host.
 */
export function drawMarkdown(text: string, signal: AbortSignal): Child[] {
  const plain = [element('p', [text], { class: 'user-text' })];
  if (text.length > MAX_LENGTH) return plain;
  try {
    return drawAll(Lexer.lex(text, { gfm: true, breaks: true }), signal);
  } catch {
    // Quotes or lists nested thousands deep overflow the stack.
    return plain;
  }
}

function drawAll(tokens: readonly Token[], signal: AbortSignal): Child[] {
  // Only extensions make other tokens.
  return (tokens as MarkedToken[]).flatMap((token) => draw(token, signal));
}

function draw(token: MarkedToken, signal: AbortSignal): Child | Child[] {
  const inner = 'tokens' in token && token.tokens ? drawAll(token.tokens, signal) : undefined;
  switch (token.type) {
    case 'space':
      return [];
    case 'text':
      return (
        inner ?? token.text.replace(/&(amp|lt|gt|quot|nbsp);/g, (all, name: string) => ENTITIES[name] ?? all)
      );
    case 'escape':
      return token.text;
    case 'paragraph':
      return element('p', inner);
    case 'heading':
      // The page's own headings keep its outline.
      return element('p', [element('strong', inner)], { class: 'heading' });
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
    case 'br':
    case 'hr':
      return element(token.type, inner);
    case 'codespan':
      return element('code', [token.text]);
    case 'code':
      return drawCode(token, signal);
    case 'list': {
      const items = drawAll(token.items, signal);
      return token.ordered ? element('ol', items, { start: String(token.start) }) : element('ul', items);
    }
    case 'list_item':
      return element('li', inner);
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'table':
      return drawTable(token, signal);
    case 'link':
      return FOLLOWABLE.test(token.href) ? link(token.href, inner?.length ? inner : [token.href]) : token.raw;
    case 'image':
      return FOLLOWABLE.test(token.href)
        ? link(token.href, [`Image: ${token.text || token.href}`])
        : token.raw;
    case 'def':
      return element('p', [token.raw.trimEnd()], { class: 'user-text muted' });
    case 'html':
      return token.block ? element('p', [token.raw.trimEnd()], { class: 'user-text' }) : token.raw;
  }
}

function link(href: string, children: Child[]): HTMLElement {
  return element('a', children, { href, title: href, target: '_blank', rel: 'noopener noreferrer' });
}

function drawTable({ header, rows }: Tokens.Table, signal: AbortSignal): HTMLElement {
  const row = (cells: Tokens.TableCell[], tag: 'th' | 'td'): HTMLElement =>
    element(
      'tr',
      cells.map(({ tokens, align }) =>
        element(tokens.length > 0 ? tag : 'td', drawAll(tokens, signal), { class: align ?? 'left' }),
      ),
    );
  const body = rows.map((cells) => row(cells, 'td'));
  return element('table', [element('thead', [row(header, 'th')]), element('tbody', body)]);
}

function drawCode({ text, lang = '' }: Tokens.Code, signal: AbortSignal): HTMLElement {
  const code = element('code', [text]);
  // Plain code is still complete, if its grammar cannot be fetched.
  colour(code, text.split('\n'), lang.split(/\s/)[0] ?? '', signal).catch(() => undefined);
  return element('pre', [code]);
}

async function colour(code: HTMLElement, lines: string[], name: string, signal: AbortSignal): Promise<void> {
  const language = languageOf(name);
  if (!language || lines.length > MAX_HIGHLIGHTED_LINES) return;
  const { tokenize } = await import('../syntax/tokenizer');
  const coloured = (await tokenize(lines, language, signal)).map((tokens, index) => {
    const spans = tokens.map((token) => {
      const span = element('span', [token.text]);
      span.style.color = token.colour ?? '';
      return span;
    });
    return element('span', index === 0 ? spans : ['\n', ...spans]);
  });
  code.replaceChildren(...coloured);
}

function element(
  tag: keyof HTMLElementTagNameMap,
  children: Child[] = [],
  attributes: Record<string, string> = {},
): HTMLElement {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}
