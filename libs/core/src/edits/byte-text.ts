// Every runtime has these globals, but core compiles without the DOM's and Node's types.
declare const TextEncoder: new () => { encode(text: string): Uint8Array };
declare const TextDecoder: new () => { decode(bytes: Uint8Array): string };
declare function atob(base64: string): string;

/** A string with one character a byte. String methods edit it without harming any encoding. */
export type ByteText = string;

export const BOM: ByteText = '\xEF\xBB\xBF';

const ARGUMENTS_PER_CALL = 8192;

export function toByteText(bytes: Uint8Array): ByteText {
  let text = '';
  for (let start = 0; start < bytes.length; start += ARGUMENTS_PER_CALL) {
    text += String.fromCharCode(...bytes.subarray(start, start + ARGUMENTS_PER_CALL));
  }
  return text;
}

export function toBytes(text: ByteText): Uint8Array {
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

export function encodeUtf8(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

export function decodeBase64(text: string): Uint8Array {
  return toBytes(atob(text));
}

export function fromUnicode(text: string): ByteText {
  return toByteText(encodeUtf8(text));
}

export function toUnicode(text: ByteText): string {
  return new TextDecoder().decode(toBytes(text));
}

export function withoutBom(text: ByteText): ByteText {
  return text.startsWith(BOM) ? text.slice(BOM.length) : text;
}
