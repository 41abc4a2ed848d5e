/** Joiners and selectors are part of an emoji, and hide nothing there. */
const INVISIBLE =
  /(?!(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\ufe0f?)(?:\u200d|\ufe0f))(?![\t\n\r ])[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cf}\p{Z}]/gu;

/** Spells out characters that take no room, look like a space or turn text round: code must read as it runs. */
export function showInvisible(text: string): string {
  return text.replace(
    INVISIBLE,
    (mark) => `<U+${(mark.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}>`,
  );
}
