import { Component, input, model } from '@angular/core';

/** Checkboxes for the members of a list. */
@Component({
  selector: 'fieldset[csChoiceGroup]',
  template: `
    <legend>{{ csChoiceGroup() }}</legend>
    <div>
      @for (choice of choices(); track choice.value) {
        <label>
          <input
            type="checkbox"
            [checked]="chosen().includes(choice.value)"
            (change)="toggle(choice.value)"
          />
          {{ choice.label }}
        </label>
      } @empty {
        <p class="muted">There are none to choose from.</p>
      }
    </div>
  `,
  host: { class: 'choices' },
  styles: `
    div {
      display: grid;
      grid-template-columns: repeat(auto-fill, minmax(200px, 1fr));
      max-height: 200px;
      overflow-y: auto;
    }
  `,
})
export class ChoiceGroup {
  readonly csChoiceGroup = input.required<string>();
  readonly choices = input.required<readonly { value: string; label: string }[]>();
  readonly chosen = model.required<string[]>();

  protected toggle(value: string): void {
    this.chosen.update((chosen) =>
      chosen.includes(value) ? chosen.filter((one) => one !== value) : [...chosen, value],
    );
  }
}
