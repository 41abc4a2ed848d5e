import {
  computed,
  effect,
  inject,
  Injectable,
  linkedSignal,
  signal,
  type WritableSignal,
} from '@angular/core';
import { MeFacade } from './me.facade';

const PREFIX = 'countersign.draft.';
const AUTHOR_KEY = 'countersign.drafts.author';
export const FILES_DATABASE = 'countersign.drafts';
const KEPT_MS = 30 * 24 * 60 * 60_000;

interface Stored {
  value: unknown;
  savedAt: number;
}

/** What was typed and not yet sent. It is in this browser's storage, so every tab has it and it outlives them. */
@Injectable({ providedIn: 'root' })
export class Drafts {
  private readonly values = signal<ReadonlyMap<string, unknown>>(load());

  constructor() {
    addEventListener('storage', ({ key, newValue }) => {
      if (key?.startsWith(PREFIX)) this.hold(key.slice(PREFIX.length), parse(newValue)?.value);
    });
    // Someone whose sign-in merely expired finds their drafts again. The next person does not.
    const { me } = inject(MeFacade);
    effect(() => {
      const [name, author] = [me()?.name, localStorage.getItem(AUTHOR_KEY)];
      if (name === undefined || name === author) return;
      if (author !== null) this.clear();
      localStorage.setItem(AUTHOR_KEY, name);
    });
  }

  get(key: string): unknown {
    return this.values().get(key);
  }

  /** `value` must survive JSON. Undefined discards the draft. */
  set(key: string, value: unknown): void {
    this.hold(key, value);
    try {
      if (value === undefined) localStorage.removeItem(PREFIX + key);
      else localStorage.setItem(PREFIX + key, JSON.stringify({ value, savedAt: Date.now() }));
    } catch {
      // The storage is full. The draft still lasts until the page is closed.
    }
  }

  clear(): void {
    for (const key of storedKeys()) localStorage.removeItem(key);
    indexedDB.deleteDatabase(FILES_DATABASE);
    this.values.set(new Map());
  }

  private hold(key: string, value: unknown): void {
    this.values.update((values) => {
      const next = new Map(values);
      if (value === undefined) next.delete(key);
      else next.set(key, value);
      return next;
    });
  }
}

/**
 * A signal for something being typed. It reads as `blank` until it is set, and setting it to `blank` discards it.
 * `key` names the field and its subject, and may read signals. Call this in an injection context.
 */
export function draft<Value>(key: () => string, blank: Value): WritableSignal<Value> {
  const drafts = inject(Drafts);
  const stored = computed(() => drafts.get(key()) as Value | undefined);
  return linkedSignal(() => stored() ?? blank, {
    set: (value) => drafts.set(key(), value === blank ? undefined : value),
  });
}

function load(): Map<string, unknown> {
  const values = new Map<string, unknown>();
  for (const key of storedKeys()) {
    const stored = parse(localStorage.getItem(key));
    if (stored && Date.now() - stored.savedAt < KEPT_MS) values.set(key.slice(PREFIX.length), stored.value);
    else localStorage.removeItem(key);
  }
  return values;
}

function storedKeys(): string[] {
  return Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
}

function parse(json: string | null): Stored | null {
  try {
    return JSON.parse(json ?? 'null') as Stored | null;
  } catch {
    return null;
  }
}
