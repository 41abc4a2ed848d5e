import { booleanAttribute, Component, input } from '@angular/core';
import { Markdown } from './markdown/markdown';
import { Sentence } from './sentence';

export interface HeadedList {
  heading: string;
  items: readonly string[];
}

/** Sentences under their headings, which stand beside them where there is room. */
@Component({
  selector: 'cs-headed-lists',
  imports: [Markdown, Sentence],
  template: `
    @for (list of lists(); track $index) {
      <div class="row">
        <h3>{{ list.heading }}</h3>
        <ul [attr.aria-label]="list.heading" [class.several]="list.items.length > 1">
          @for (item of list.items; track $index) {
            <li>
              @if (markdown()) {
                <cs-markdown [text]="item" />
              } @else {
                <cs-sentence [text]="item" />
              }
            </li>
          } @empty {
            <li class="muted">None</li>
          }
        </ul>
      </div>
    }
  `,
  host: { class: 'rows' },
  styles: `
    :host {
      display: block;
      container-type: inline-size;
    }
    h3 {
      color: var(--text-muted);
      font-size: var(--text-sm);
      font-weight: 550;
    }
    .several {
      padding-left: var(--space-4);
      list-style: disc;
    }
    li::marker {
      color: var(--text-muted);
    }
    @container (width >= 560px) {
      .row {
        display: grid;
        grid-template-columns: 150px minmax(0, 1fr);
        align-items: baseline;
      }
    }
  `,
})
export class HeadedLists {
  readonly lists = input.required<readonly HeadedList[]>();
  /** For items that agents wrote. */
  readonly markdown = input(false, { transform: booleanAttribute });
}
