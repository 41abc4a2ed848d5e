import { DestroyRef, Directive, ElementRef, inject } from '@angular/core';

/** Matches where the focus rests when no control has it. */
export const FOCUS_AT_REST = 'body, [data-focus-rest]';

/**
 * An action often disables or removes its own button, and the browser then sends the keyboard back to the top of the
 * page. This keeps it at the nearest thing that is left, and returns it to a button that comes back. It never picks
 * another control, which a second press of Enter would set off.
 */
@Directive({
  selector: '[csFocusKeeper]',
  host: { '(focusin)': 'note($event.target)', '(document:pointerdown)': 'trail = []' },
})
export class FocusKeeper {
  /** The control that last had the focus, and then its ancestors. */
  protected trail: HTMLElement[] = [];

  constructor() {
    const observer = new MutationObserver(() => this.recover());
    observer.observe(inject<ElementRef<HTMLElement>>(ElementRef).nativeElement, {
      subtree: true,
      childList: true,
      attributeFilter: ['disabled'],
    });
    inject(DestroyRef).onDestroy(() => observer.disconnect());
  }

  protected note(target: EventTarget | null): void {
    if (!(target instanceof HTMLElement) || target.matches(FOCUS_AT_REST)) return;
    this.trail = [];
    for (let next: HTMLElement | null = target; next; next = next.parentElement) this.trail.push(next);
  }

  private recover(): void {
    const [control, ...around] = this.trail;
    const active = document.activeElement;
    if (!control || !active) return;
    if (control.isConnected && !control.matches(':disabled')) {
      if (active.hasAttribute('data-focus-rest')) control.focus({ preventScroll: true });
    } else if (active === document.body || active === control) {
      rest(around.find((element) => element.isConnected && element.checkVisibility()));
    }
  }
}

function rest(place: HTMLElement | undefined): void {
  if (place && !place.hasAttribute('tabindex')) {
    place.tabIndex = -1;
    place.toggleAttribute('data-focus-rest', true);
    const release = (): void => {
      place.removeAttribute('tabindex');
      place.removeAttribute('data-focus-rest');
    };
    place.addEventListener('blur', release, { once: true });
  }
  place?.focus({ preventScroll: true });
}
