import { inject, Injectable } from '@angular/core';
import type { AnswerQuestionInput } from '@countersign/api';
import { command } from '../../data/command';
import { GraphqlClient } from '../../data/graphql-client';
import { Toasts } from '../../ui/toasts';
import { AnswerQuestionDocument } from './questions.generated';

/** One for each card, so that each has its own pending and error state. */
@Injectable()
export class AnswerFacade {
  private readonly client = inject(GraphqlClient);
  private readonly toasts = inject(Toasts);

  readonly answer = command(async (input: AnswerQuestionInput) => {
    await this.client.request(AnswerQuestionDocument, { input });
    this.toasts.show('Your answer is on record');
  });
}
