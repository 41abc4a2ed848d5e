import { Component, effect, ElementRef, inject, input, ViewEncapsulation } from '@angular/core';
import { drawMarkdown } from './draw-markdown';

/** What an agent wrote, as inert Markdown. What a person typed, and anything that will be run, stays plain text. */
@Component({
  selector: 'cs-markdown',
  template: '',
  styleUrl: './markdown.css',
  // Angular does not make these nodes, so it cannot mark them for scoped styles.
  encapsulation: ViewEncapsulation.None,
})
export class Markdown {
  readonly text = input.required<string>();

  constructor() {
    const host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
    effect((onCleanup) => {
      const colouring = new AbortController();
      host.replaceChildren(...drawMarkdown(this.text(), colouring.signal));
      onCleanup(() => colouring.abort());
    });
  }
}
