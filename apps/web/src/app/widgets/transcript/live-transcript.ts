import { computed, type Signal } from '@angular/core';
import { type LiveFeed, liveFeed } from '../../data/live-feed';
import { TranscriptPageDocument, type TranscriptTurnFragment } from './conversations.generated';
import { type EntryView, toEntryView } from './entry-view';
import { toTurnViews, type TurnView } from './turn-view';

const EMPTY: { turns: TranscriptTurnFragment[]; entries: Map<string, EntryView> } = {
  turns: [],
  entries: new Map(),
};

/** One conversation's turns. An entry that comes again replaces the old one. Call this in an injection context. */
export function liveTranscript(conversationId: Signal<string>): LiveFeed<TurnView[]> {
  const feed = liveFeed(conversationId, {
    kind: 'conversation',
    document: TranscriptPageDocument,
    pageOf: ({ conversation }) =>
      conversation ? { ...conversation.transcript, turns: conversation.turns } : undefined,
    empty: EMPTY,
    add: (known, { turns, entries }) => ({
      turns,
      entries: new Map([
        ...known.entries,
        ...entries.map((entry) => [entry.id, toEntryView(entry)] as const),
      ]),
    }),
  });
  return {
    ...feed,
    value: computed(() => toTurnViews(feed.value().turns, [...feed.value().entries.values()])),
  };
}
