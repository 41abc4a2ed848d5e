export interface Fact {
  /** Empty for a value that has no name, such as a summary that is plain text. */
  name: string;
  value: string;
}

/** Turns the free-form JSON of a summary or of metadata into lines that a person can read. */
export function toFacts(json: unknown, name = ''): Fact[] {
  if (isScalar(json)) return [{ name, value: String(json) }];
  if (typeof json !== 'object' || json === null) return [];
  if (Array.isArray(json) && json.length > 0 && json.every(isScalar))
    return [{ name, value: json.join(', ') }];
  return Object.entries(json).flatMap(([key, value]) => {
    const part = Array.isArray(json) ? String(Number(key) + 1) : key;
    return toFacts(value, name ? `${name} › ${part}` : part);
  });
}

function isScalar(json: unknown): json is string | number | boolean {
  return ['string', 'number', 'boolean'].includes(typeof json);
}
