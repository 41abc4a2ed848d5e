import { Injectable, signal } from '@angular/core';

const VISIBLE_MS = 5000;

/** Brief confirmations. An error belongs beside its cause instead, where it stays until it is read. */
@Injectable({ providedIn: 'root' })
export class Toasts {
  private readonly latest = signal<string | undefined>(undefined);
  private timer?: ReturnType<typeof setTimeout>;
  readonly message = this.latest.asReadonly();

  show(message: string): void {
    clearTimeout(this.timer);
    this.latest.set(message);
    this.timer = setTimeout(() => this.latest.set(undefined), VISIBLE_MS);
  }
}
