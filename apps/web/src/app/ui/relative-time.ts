import { Component, computed, inject, InjectionToken, input, type Signal, signal } from '@angular/core';
import { formatAge } from './format';

const NOW = new InjectionToken<Signal<number>>('the time, to half a minute', {
  factory: () => {
    const now = signal(Date.now());
    setInterval(() => now.set(Date.now()), 30_000);
    return now;
  },
});

@Component({
  selector: 'cs-relative-time',
  template: `<time [attr.datetime]="time()" [title]="date().toLocaleString()">{{ age() }}</time>`,
  styles: `
    :host {
      white-space: nowrap;
    }
  `,
})
export class RelativeTime {
  /** An ISO 8601 timestamp. */
  readonly time = input.required<string>();
  private readonly now = inject(NOW);
  protected readonly date = computed(() => new Date(this.time()));
  protected readonly age = computed(() => formatAge(this.date(), this.now()));
}
