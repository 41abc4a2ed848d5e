import { booleanAttribute, Component, computed, inject, input } from '@angular/core';
import type { PersonRole } from '@countersign/api';
import { MeFacade } from '../data/me.facade';
import { PERSON_ROLES } from '../data/person-roles';

/** Offers the controls inside it only to someone whose role is high enough. It adds no box. */
@Component({
  selector: 'cs-only-for',
  template: `
    @if (isBarred() && to()) {
      <span class="muted small">Only {{ phrase() }} can {{ to() }}.</span>
    }
    @if (!isBarred() || readable()) {
      <fieldset role="none" [disabled]="isBarred()"><ng-content /></fieldset>
    }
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
  /** Ends the sentence "Only an approver can …", which then stands in their place. */
  readonly to = input<string>();
  /** For fields whose values anyone may read: they stay, turned off. */
  readonly readable = input(false, { transform: booleanAttribute });
  private readonly account = inject(MeFacade);
  protected readonly isBarred = computed(() => this.account.lacks(this.least()));
  protected readonly phrase = computed(() => PERSON_ROLES[this.least()].phrase);
}
