import { Injectable, signal } from '@angular/core';

type Overlay = 'palette' | 'keys' | 'composer';

/** What work can start from. */
export type StartingPoint = 'goal' | 'idea' | 'issue';

/** Which of the dialogs that belong to no page is open. */
@Injectable({ providedIn: 'root' })
export class Overlays {
  private readonly current = signal<Overlay | undefined>(undefined);
  readonly shown = this.current.asReadonly();

  readonly startingPoint = signal<StartingPoint>('goal');

  compose(from: StartingPoint = 'goal'): void {
    this.startingPoint.set(from);
    this.show('composer');
  }

  show(overlay: Overlay): void {
    this.current.set(overlay);
  }

  /** A dialog reports late that it has closed, when the palette may have opened another. */
  hide(overlay: Overlay): void {
    if (this.current() === overlay) this.current.set(undefined);
  }
}
