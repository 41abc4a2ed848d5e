import { Component, computed, inject, input } from '@angular/core';
import type { PersonRole } from '@countersign/api';
import { MeFacade } from '../data/me.facade';
import { PERSON_ROLES } from '../data/person-roles';

/** Turns off the controls inside it for someone whose role is too low, and says why. It adds no box. */
@Component({
  selector: 'cs-only-for',
  template: `
    @if (isBarred()) {
      <span class="muted small">Only {{ phrase() }} can {{ to() }}.</span>
    }
    <fieldset role="none" [disabled]="isBarred()"><ng-content /></fieldset>
  `,
  styles: `
    :host,
    fieldset {
      display: contents;
    }
  `,
})
export class OnlyFor {
  readonly least = input<PersonRole>('APPROVER');
  /** Ends the sentence "Only an approver can …". */
  readonly to = input('do this');
  private readonly account = inject(MeFacade);
  protected readonly isBarred = computed(() => this.account.lacks(this.least()));
  protected readonly phrase = computed(() => PERSON_ROLES[this.least()].phrase);
}
