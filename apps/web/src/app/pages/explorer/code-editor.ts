import {
  Component,
  CSP_NONCE,
  DestroyRef,
  effect,
  ElementRef,
  inject,
  input,
  model,
  output,
} from '@angular/core';
import { autocompletion, closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { json } from '@codemirror/lang-json';
import { bracketMatching, indentOnInput } from '@codemirror/language';
import { Compartment, EditorState } from '@codemirror/state';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import { graphql } from 'cm6-graphql';
import type { GraphQLSchema } from 'graphql';
import { EDITOR_THEME } from './editor-theme';

/** Edits GraphQL when it is given a schema, and otherwise JSON. Tab leaves it, as it does any field. */
@Component({
  selector: 'cs-code-editor',
  template: '',
  styles: `
    :host {
      display: block;
      min-height: 0;
    }
  `,
})
export class CodeEditor {
  readonly text = model.required<string>();
  readonly label = input.required<string>();
  readonly schema = input<GraphQLSchema>();
  readonly readOnly = input(false);
  readonly submitted = output();

  private readonly settings = new Compartment();
  private readonly view = new EditorView({
    parent: inject<ElementRef<HTMLElement>>(ElementRef).nativeElement,
    // The host may not be in the document yet, and the styles must go there.
    root: document,
    extensions: [
      EditorView.cspNonce.of(inject(CSP_NONCE) ?? ''),
      EDITOR_THEME,
      EditorView.lineWrapping,
      lineNumbers(),
      history(),
      autocompletion({ icons: false }),
      bracketMatching(),
      closeBrackets(),
      indentOnInput(),
      keymap.of([
        { key: 'Mod-Enter', run: () => this.submit() },
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      EditorView.domEventHandlers({ beforeinput: clearSelection }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) this.text.set(state.doc.toString());
      }),
      this.settings.of([]),
    ],
  });

  constructor() {
    effect(() => {
      const schema = this.schema();
      const settings = [
        schema ? graphql(schema) : json(),
        EditorState.readOnly.of(this.readOnly()),
        EditorView.contentAttributes.of({ 'aria-label': this.label(), tabindex: '0' }),
      ];
      this.view.dispatch({ effects: this.settings.reconfigure(settings) });
    });
    effect(() => {
      const [text, { doc }] = [this.text(), this.view.state];
      if (text !== doc.toString()) this.view.dispatch({ changes: { from: 0, to: doc.length, insert: text } });
    });
    inject(DestroyRef).onDestroy(() => this.view.destroy());
  }

  cursor(): number {
    return this.view.state.selection.main.head;
  }

  private submit(): boolean {
    this.submitted.emit();
    return true;
  }
}

/** Typing over a selection, the browser would keep its look in a style attribute, which our policy refuses. */
function clearSelection({ inputType }: InputEvent, view: EditorView): void {
  const { state } = view;
  if (inputType === 'insertText' && !state.selection.main.empty && !state.readOnly)
    view.dispatch(state.replaceSelection(''), { userEvent: 'input.type' });
}
