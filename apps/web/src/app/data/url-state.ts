import { computed, inject, type Signal } from '@angular/core';
import { toSignal } from '@angular/core/rxjs-interop';
import { ActivatedRoute } from '@angular/router';

/** A parameter that the route's path guarantees. Call this in an injection context. */
export function pathParam(name: string): Signal<string> {
  const params = toSignal(inject(ActivatedRoute).paramMap, { requireSync: true });
  return computed(() => params().get(name) ?? '');
}

/** A query parameter; undefined when it is absent or empty. Call this in an injection context. */
export function queryParam(name: string): Signal<string | undefined> {
  const params = toSignal(inject(ActivatedRoute).queryParamMap, { requireSync: true });
  return computed(() => {
    const value = params().get(name) ?? '';
    return value === '' ? undefined : value;
  });
}
