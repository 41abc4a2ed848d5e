import { Component, input, output } from '@angular/core';

/** Narrows a list to one choice. The first option, whose value is empty, lifts the filter. */
@Component({
  selector: 'cs-filter-select',
  template: `
    <select #select class="input" [attr.aria-label]="label()" (change)="chosen.emit(select.value)">
      <option value="" [selected]="!value()">{{ all() }}</option>
      @for (choice of choices(); track choice.value) {
        <option [value]="choice.value" [selected]="choice.value === value()">{{ choice.label }}</option>
      }
    </select>
  `,
  styles: `
    :host {
      display: contents;
    }
  `,
})
export class FilterSelect {
  readonly label = input.required<string>();
  readonly all = input.required<string>();
  readonly choices = input.required<readonly { value: string; label: string }[]>();
  readonly value = input.required<string | null | undefined>();
  readonly chosen = output<string>();
}
