import { CountersignError } from '../errors';
import { extractJson, withoutThinking } from '../turns';

/** The keys that decide, and the words between which a reply must not waver. */
const DECIDING = {
  verdict: /\bverdict["']?\s*:\s*["'](PASS|BLOCKED)["']/gi,
  decision: /\bdecision["']?\s*:\s*["'](pass|improve|veto)["']/gi,
};

/** `keys`: those of the value that was asked for. */
export function replyValue(reply: string, keys: readonly string[]): unknown {
  for (const [key, pattern] of Object.entries(DECIDING).filter(([name]) => keys.includes(name))) {
    // A reviewer may quote a PASS that the author of the work wrote, and that must not be taken for its own.
    const said = [...(withoutThinking(reply) ?? '').matchAll(pattern)].map(([, word = '']) =>
      word.toUpperCase(),
    );
    const words = [...new Set(said)];
    if (words.length > 1)
      throw new CountersignError(
        'BAD_INPUT',
        `The reply holds both a ${words.join(' and a ')}. Send only your own ${key}.`,
      );
  }
  const found = extractJson(reply, keys);
  if (found.ok) return found.value;
  throw new CountersignError('BAD_INPUT', found.problem);
}
