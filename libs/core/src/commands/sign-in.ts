import { isRecord } from '../text/map-strings';

const REFRESHED_FIELD = /token$|^access$|^refresh$|expir|last_?refresh/i;

/**
 * The user's sign-in file with the tokens that an agent has refreshed in its copy, and nothing else of that copy: some
 * of these files can also name a server or a command. Null when there is nothing to take.
 */
export function refreshedSignIn(original: string, copy: string): string | null {
  try {
    const before: unknown = JSON.parse(original);
    const after = JSON.stringify(withTokens(before, JSON.parse(copy)), null, 2);
    return after === JSON.stringify(before, null, 2) ? null : after;
  } catch {
    return null;
  }
}

function withTokens(before: unknown, copy: unknown): unknown {
  if (!isRecord(before) || !isRecord(copy)) return before;
  const isToken = (key: string): boolean =>
    REFRESHED_FIELD.test(key) && ['string', 'number'].includes(typeof copy[key]);
  return Object.fromEntries(
    Object.entries(before).map(([key, value]) => [
      key,
      isToken(key) ? copy[key] : withTokens(value, copy[key]),
    ]),
  );
}
