import type { Signal } from '@angular/core';
import { type LiveFeed, liveFeed } from '../../data/live-feed';
import { ValidationOutputPageDocument } from './validations.generated';

/** One validation's output. Call this in an injection context. */
export function liveOutput(validationId: Signal<string>): LiveFeed<string> {
  return liveFeed(validationId, {
    kind: 'validation',
    document: ValidationOutputPageDocument,
    pageOf: ({ validation }) => validation?.output,
    empty: '',
    add: (before, { text }) => before + text,
  });
}
