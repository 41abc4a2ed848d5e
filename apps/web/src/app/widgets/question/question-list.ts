import { Component, input } from '@angular/core';
import { QuestionCard } from './question-card';
import { questionItems } from './question-items';
import type { QuestionView } from './question-view';

/** The open questions of one thing, answerable on its own page. Takes no room while there are none. */
@Component({
  selector: 'cs-question-list',
  imports: [QuestionCard],
  template: `
    @if (shown.items().length > 0) {
      <section class="stack" aria-label="Questions">
        <h2 class="visually-hidden">Questions</h2>
        @for (item of shown.items(); track item.question.id) {
          <article
            csQuestionCard
            [question]="item.question"
            [closed]="item.closed"
            (inUse)="shown.setInUse(item.question.id, $event)"
          ></article>
        }
      </section>
    }
  `,
  styles: `
    :host {
      display: contents;
    }
  `,
})
export class QuestionList {
  readonly questions = input.required<readonly QuestionView[]>();
  protected readonly shown = questionItems(this.questions);
}
