import { Injectable, signal } from '@angular/core';

interface Confirmation {
  heading: string;
  /** Names what it acts on. */
  subject: string;
  /** What will happen, and what cannot be taken back. */
  consequence: string;
  confirmLabel: string;
  emphasis?: 'primary' | 'danger';
}

/** Asks before something that cannot be undone. */
@Injectable({ providedIn: 'root' })
export class Confirmations {
  private readonly asked = signal<(Confirmation & { resolve: (agreed: boolean) => void }) | undefined>(
    undefined,
  );
  readonly current = this.asked.asReadonly();

  /** Resolves to false on Cancel, on Escape and when the address changes. Take ids and versions before you ask. */
  ask(confirmation: Confirmation): Promise<boolean> {
    this.answer(false);
    return new Promise((resolve) => this.asked.set({ ...confirmation, resolve }));
  }

  answer(agreed: boolean): void {
    this.asked()?.resolve(agreed);
    this.asked.set(undefined);
  }
}
