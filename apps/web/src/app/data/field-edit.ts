import { ApiError } from './api-error';

type Fields = Record<string, unknown>;

const LONGEST_QUOTE = 300;

/** The fields whose names would not tell a person which is meant. */
const LABELS: Readonly<Record<string, string>> = {
  maxAttempts: 'number of attempts',
  maxParallel: 'number of chunks at once',
  stopAfter: 'list of stops',
  costUsd: 'budget in dollars',
  tokens: 'token budget',
  description: 'background',
  projectId: 'project',
  sourcePriority: 'priority',
};

/** A form's edit of something that others may change meanwhile. It knows the values that it began from. */
export class FieldEdit<Value extends object> {
  private readonly began: Value;

  constructor(began: Value) {
    this.began = structuredClone(began);
  }

  /**
   * The latest value, with the fields that were changed here. When both changed one, it throws what the newer value
   * is. The person has then seen that, so saving once more replaces it.
   */
  onto(latest: Value, mine: Value): Value {
    const conflicts: string[] = [];
    const merged = merge(this.began as Fields, latest as Fields, mine as Fields, conflicts);
    if (conflicts.length === 0) return merged as Value;
    const message = `Someone else changed this while you were editing. ${conflicts.join(' ')} Save again to replace that with yours.`;
    throw new ApiError('STALE', message);
  }
}

export function isSame(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

function merge(began: Fields, latest: Fields, mine: Fields, conflicts: string[]): Fields {
  const merged = { ...latest };
  for (const [name, value] of Object.entries(mine)) {
    const [before, newer] = [began[name], latest[name]];
    if (isSame(value, before)) continue;
    if (isFields(value) && isFields(before) && isFields(newer)) {
      merged[name] = merge(before, newer, value, conflicts);
      continue;
    }
    if (!isSame(newer, before) && !isSame(newer, value)) {
      conflicts.push(
        `Its ${LABELS[name] ?? name.replace(/[A-Z]/g, ' $&').toLowerCase()} is now ${quoted(newer)}.`,
      );
      began[name] = newer;
    }
    merged[name] = value;
  }
  return merged;
}

function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function quoted(value: unknown): string {
  const text = (isFields(value) ? Object.values(value) : [value].flat()).join(', ');
  return text === ''
    ? 'empty'
    : `“${text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text}”`;
}
