import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

/** Made of the page's own tokens, so that it follows light and dark. */
export const EDITOR_THEME: Extension = [
  EditorView.theme({
    '&': { height: '100%', fontSize: 'var(--text-sm)' },
    '&.cm-focused': { outline: '2px solid var(--accent)', outlineOffset: '-2px' },
    '.cm-scroller': { fontFamily: 'var(--font-mono)', fontVariantLigatures: 'none', lineHeight: '1.6' },
    '.cm-content': { padding: 'var(--space-2) 0', caretColor: 'var(--text)' },
    '.cm-gutters': {
      paddingLeft: 'var(--space-2)',
      border: '0',
      background: 'none',
      color: 'var(--text-muted)',
    },
    '.cm-tooltip': {
      border: '1px solid var(--border)',
      borderRadius: 'var(--radius)',
      background: 'var(--surface)',
      boxShadow: 'var(--shadow)',
    },
    '.cm-tooltip.cm-tooltip-autocomplete > ul': { fontFamily: 'var(--font-mono)' },
    '.cm-tooltip-autocomplete ul li[aria-selected]': {
      background: 'var(--accent-soft)',
      color: 'var(--text)',
    },
    // The default is a data: image, which the content security policy refuses.
    '.cm-lintRange': { backgroundImage: 'none', textDecoration: 'underline wavy var(--danger)' },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: [tags.keyword, tags.typeName], color: 'var(--danger)' },
      { tag: tags.propertyName, color: 'var(--accent)' },
      { tag: tags.string, color: 'var(--success)' },
      { tag: [tags.number, tags.bool, tags.null, tags.variableName], color: 'var(--warning)' },
      { tag: tags.comment, color: 'var(--text-muted)' },
    ]),
  ),
];
