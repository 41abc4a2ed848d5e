import {
  Component,
  computed,
  effect,
  type ElementRef,
  inject,
  input,
  output,
  signal,
  viewChild,
} from '@angular/core';
import { RouterLink } from '@angular/router';
import { draft } from '../../data/drafts';
import { ErrorMessage } from '../../ui/error-message';
import { showInvisible } from '../../ui/invisible';
import { LongText } from '../../ui/long-text';
import { Markdown } from '../../ui/markdown/markdown';
import { Notice } from '../../ui/notice';
import { OnlyFor } from '../../ui/only-for';
import { RelativeTime } from '../../ui/relative-time';
import { Sentence } from '../../ui/sentence';
import { StatusBadge } from '../../ui/status-badge';
import { EvidenceSummary } from '../evidence/evidence-summary';
import { PlanReview } from '../plan/plan-review';
import { AnswerFacade } from './answer.facade';
import type { OptionView, QuestionView } from './question-view';

@Component({
  selector: 'article[csQuestionCard]',
  imports: [
    ErrorMessage,
    EvidenceSummary,
    LongText,
    Markdown,
    Notice,
    OnlyFor,
    PlanReview,
    RelativeTime,
    RouterLink,
    Sentence,
    StatusBadge,
  ],
  providers: [AnswerFacade],
  templateUrl: './question-card.html',
  host: { class: 'card card-body stack', '[attr.aria-label]': 'question().text' },
  styles: `
    .asked {
      font-size: 0.9375rem;
      font-weight: 500;
    }
    .asked + *,
    h3 + * {
      margin-top: var(--space-1);
    }
    .quoted {
      padding: var(--space-2) var(--space-3);
      border-radius: var(--radius);
      background: var(--surface-muted);
    }
    .origin {
      display: flex;
      align-items: flex-start;
      line-height: 22px;
      gap: var(--space-2);
    }
    h3 {
      font-size: 0.9375rem;
    }
    textarea.input {
      flex: 1 1 260px;
      width: auto;
      min-height: var(--control-height);
      resize: none;
    }
    .answer {
      align-items: flex-end;
    }
    @media (width < 600px) {
      textarea.input {
        flex-basis: 100%;
      }
      .answer .button {
        flex: auto;
      }
    }
  `,
})
export class QuestionCard {
  readonly question = input.required<QuestionView>();
  /** It was answered elsewhere or withdrawn, and is shown only because it is in use. */
  readonly closed = input(false);
  /** True while removing the card would lose typed text or an unread error. */
  readonly inUse = output<boolean>();

  private readonly facade = inject(AnswerFacade);
  protected readonly answer = this.facade.answer;
  protected readonly draft = draft(() => `answer.${this.question().id}`, '');
  protected readonly visible = showInvisible;
  protected readonly awaitingComment = signal<OptionView | undefined>(undefined);
  protected readonly draftLabel = computed(() => (this.question().freeText ? 'Your answer' : 'Comment'));
  private readonly draftField = viewChild.required<ElementRef<HTMLTextAreaElement>>('draftField');

  constructor() {
    effect(() =>
      this.inUse.emit(this.draft() !== '' || this.answer.pending() || this.answer.error() !== undefined),
    );
  }

  protected async choose(option: OptionView): Promise<void> {
    const comment = this.draft().trim();
    if (option.needsComment && !comment) {
      this.awaitingComment.set(option);
      this.draftField().nativeElement.focus();
    } else if (await this.facade.isMeant(this.question(), option)) {
      await this.send(option.value, comment);
    }
  }

  protected async send(answer: string, comment = ''): Promise<void> {
    this.awaitingComment.set(undefined);
    if (await this.answer.run(this.question(), answer, comment || null)) this.draft.set('');
  }

  protected dismiss(): void {
    this.draft.set('');
    this.answer.clearError();
  }
}
