import { effect, inject, linkedSignal, signal, untracked, type WritableSignal } from '@angular/core';
import type { AttachmentInput } from '@countersign/api';
import { draft, Drafts, FILES_DATABASE } from './drafts';

const STORE = 'files';

interface Held {
  stamp: number | undefined;
  files: AttachmentInput[];
}

/**
 * As `draft`, for attachments. They are too large for the local storage, so they lie in IndexedDB. An ordinary draft
 * holds their stamp, and so they expire and are cleared with the rest.
 */
export function draftFiles(key: () => string): WritableSignal<AttachmentInput[]> {
  const drafts = inject(Drafts);
  const stamp = draft<number | undefined>(key, undefined);
  const held = signal<Held>({ stamp: undefined, files: [] });

  effect(() => {
    const [name, wanted] = [key(), stamp()];
    if (wanted === undefined || wanted === untracked(held).stamp) return;
    withStore((store) => {
      const found = store.get(name) as IDBRequest<Held | undefined>;
      found.onsuccess = () =>
        held.update((present) => (found.result?.stamp === stamp() && found.result) || present);
    });
  });

  return linkedSignal(() => (held().stamp === stamp() ? held().files : []), {
    set(files) {
      const [name, next] = [key(), { stamp: files.length > 0 ? Math.random() : undefined, files }];
      held.set(next);
      stamp.set(next.stamp);
      withStore((store) => {
        store.put(next, name);
        const names = store.getAllKeys();
        names.onsuccess = () => {
          for (const one of names.result) if (drafts.get(one as string) === undefined) store.delete(one);
        };
      });
    },
  });
}

/** Where the storage is full or forbidden, the files still last until the page is closed. */
function withStore(work: (store: IDBObjectStore) => void): void {
  const opening = indexedDB.open(FILES_DATABASE);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  opening.onsuccess = () => {
    work(opening.result.transaction(STORE, 'readwrite').objectStore(STORE));
    // It closes once the work is done. An open one would keep a sign-out from deleting the database.
    opening.result.close();
  };
}
