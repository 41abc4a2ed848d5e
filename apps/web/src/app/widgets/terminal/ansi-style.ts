import Anser from 'anser';

/** CSS declarations. They are set through the CSSOM, which a strict content security policy allows. */
export type TextStyle = Readonly<Record<string, string>>;

export const PLAIN: TextStyle = {};

const PALETTE_PREFIX = 'ansi-palette-';

/** Follows a stream's "select graphic rendition" codes, each of which changes the style before it. */
export class AnsiStyleReader {
  private readonly anser = new Anser();
  /** Equal styles are one object, so spans compare by identity and a long log stays small. */
  private readonly known = new Map<string, TextStyle>();

  read(parameters: string): TextStyle {
    const entry = this.anser.processChunkJson(`${parameters}m`, { use_classes: true }, true);
    if (!entry.was_processed) return PLAIN;
    const key = `${entry.fg_truecolor || entry.fg} ${entry.bg_truecolor || entry.bg} ${entry.decorations.join()}`;
    const style = this.known.get(key) ?? toStyle(entry);
    this.known.set(key, style);
    return style;
  }
}

function toStyle(entry: Anser.AnserJsonEntry): TextStyle {
  const has = (name: Anser.DecorationName): boolean => entry.decorations.includes(name);
  let text = toColour(entry.fg, entry.fg_truecolor);
  let fill = toColour(entry.bg, entry.bg_truecolor);
  if (has('reverse')) [text, fill] = [fill, text ?? 'var(--ansi-white)'];

  const style: Record<string, string> = {};
  if (text) style['color'] = text;
  if (fill) style['background-color'] = fill;
  // The named colours are all light, so a badge such as white on red needs dark text to be legible.
  if (fill?.startsWith('var(')) style['color'] = 'var(--terminal-background)';
  if (has('bold')) style['font-weight'] = '700';
  if (has('dim')) style['opacity'] = '0.8';
  if (has('italic')) style['font-style'] = 'italic';
  if (has('underline')) style['text-decoration'] = 'underline';
  if (has('strikethrough')) style['text-decoration'] = 'line-through';
  return style;
}

function toColour(name: string | null, trueColour: string | null): string | null {
  if (!name) return null;
  if (trueColour) return `rgb(${trueColour})`;
  if (!name.startsWith(PALETTE_PREFIX)) return `var(--${name})`;
  const entry = new Anser().processChunkJson(`38;5;${name.slice(PALETTE_PREFIX.length)}m`, {}, true);
  return `rgb(${entry.fg})`;
}
