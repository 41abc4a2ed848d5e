import { Component, effect, ElementRef, inject, input } from '@angular/core';
import { createElement, type IconNode, LoaderCircle } from 'lucide';

/** A decorative lucide icon: put its meaning in text beside it. `LoaderCircle` spins. */
@Component({
  selector: 'cs-icon',
  template: '',
  host: { 'aria-hidden': 'true', '[class.spinning]': 'icon() === spinner' },
  styles: `
    :host {
      display: inline-flex;
      flex: none;
      align-items: center;
    }
    :host(.spinning) {
      animation: spin 1.2s linear infinite;
    }
    @keyframes spin {
      to {
        rotate: 1turn;
      }
    }
  `,
})
export class Icon {
  readonly icon = input.required<IconNode>();
  readonly size = input(16);
  protected readonly spinner = LoaderCircle;

  constructor() {
    const host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
    effect(() =>
      host.replaceChildren(createElement(this.icon(), { width: this.size(), height: this.size() })),
    );
  }
}
