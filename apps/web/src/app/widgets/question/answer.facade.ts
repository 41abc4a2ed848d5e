import { inject, Injectable } from '@angular/core';
import { command } from '../../data/command';
import { Drafts } from '../../data/drafts';
import { GraphqlClient } from '../../data/graphql-client';
import { Confirmations } from '../../ui/confirmations';
import { Toasts } from '../../ui/toasts';
import { SeenDiffs } from '../diff/seen-diffs';
import { RequestChangesDocument } from '../feedback/feedback.generated';
import { type OptionView, type QuestionView, REQUEST_CHANGES } from './question-view';
import { AnswerQuestionDocument } from './questions.generated';

/** One for each card, so that each has its own pending and error state. */
@Injectable()
export class AnswerFacade {
  private readonly client = inject(GraphqlClient);
  private readonly toasts = inject(Toasts);
  private readonly confirmations = inject(Confirmations);
  private readonly drafts = inject(Drafts);
  private readonly seen = inject(SeenDiffs);

  readonly answer = command(
    async ({ id: questionId, landing }: QuestionView, answer: string, comment: string | null) => {
      if (landing && answer === REQUEST_CHANGES.value) {
        await this.client.request(RequestChangesDocument, { input: { ...landing.shown, reason: comment } });
        this.toasts.show('Requested changes');
      } else {
        await this.client.request(AnswerQuestionDocument, { input: { questionId, answer, comment } });
        this.toasts.show('Your answer is on record');
      }
    },
  );

  /** Whether the option should go ahead. It asks, or shows what is new, where it may not be what is meant. */
  async isMeant(
    { text: subject, landing, planDraftKey }: QuestionView,
    option: OptionView,
  ): Promise<boolean> {
    const { label, value, warning } = option;
    if (warning)
      return this.confirmations.ask({
        heading: `${label} for good?`,
        subject,
        consequence: warning,
        confirmLabel: label,
      });
    if (value !== 'approve') return true;
    if (landing && this.seen.hasUnseen(landing.shown.sessionId, landing.shown.tree)) {
      this.seen.showUnseen(landing.shown.sessionId);
      return false;
    }
    if (!planDraftKey || this.drafts.get(planDraftKey) === undefined) return true;
    return this.confirmations.ask({
      heading: 'Approve without your edit?',
      subject,
      consequence: 'Your edit of the plan is not saved. The plan would run as it is shown here.',
      confirmLabel: 'Approve without it',
      emphasis: 'primary',
    });
  }
}
