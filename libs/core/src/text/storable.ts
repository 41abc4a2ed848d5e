import { mapStrings } from './map-strings';

/** PostgreSQL refuses NUL and lone surrogates, so each becomes the replacement character. */
export function storableText(text: string): string {
  return text.toWellFormed().replaceAll('\0', '\uFFFD');
}

export function storableJson<T>(value: T): T {
  return mapStrings(value, storableText);
}
