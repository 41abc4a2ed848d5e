import type { ModelMessage } from 'ai';
import { mapParts, partsOf } from './messages';

/** What a request does without, once a server has refused its form. `extras`: structured output, caching and streamed usage. */
export type Concession = 'extras' | 'reasoning' | 'file';

const NAMED_BY: Record<Concession, RegExp> = {
  reasoning: /reasoning(?![_. ]effort)|thinking|signature|bound to|encrypted/i,
  file: /image|vision|multimodal|pdf|media.type/i,
  extras: /stream_options|response_format|json_schema|cache_control/i,
};

const NO_FILE = '[A file is left out here, because your server does not take it. Say so if you need it.]';

/** The one that the refusal names, or else the first that would change the request. */
export function nextConcession(
  refusal: string,
  messages: readonly ModelMessage[],
  made: ReadonlySet<Concession>,
): Concession | undefined {
  const sent = new Set<string>(['extras', ...messages.flatMap(partsOf).map(({ type }) => type)]);
  const left = (['extras', 'reasoning', 'file'] as const).filter((one) => sent.has(one) && !made.has(one));
  return left.find((one) => NAMED_BY[one].test(refusal)) ?? left[0];
}

export function conceding(messages: readonly ModelMessage[], made: ReadonlySet<Concession>): ModelMessage[] {
  return mapParts(messages, (part) => {
    if (part.type === 'reasoning' && made.has('reasoning')) return [];
    return part.type === 'file' && made.has('file') ? { type: 'text', text: NO_FILE } : part;
  });
}
