import { Component, input } from '@angular/core';
import { RouterLink } from '@angular/router';
import type { Paging } from '../data/paging';

/** Pages through a newest-first list by the `after` query parameter. */
@Component({
  selector: 'cs-pager',
  imports: [RouterLink],
  template: `
    @if (!paging().isFirst || paging().next) {
      <nav class="form-actions" aria-label="Pages">
        @if (!paging().isFirst) {
          <a class="button" [routerLink]="[]" [queryParams]="{ after: null }" queryParamsHandling="merge"
            >Newest</a
          >
        }
        @if (paging().next; as after) {
          <a class="button" [routerLink]="[]" [queryParams]="{ after }" queryParamsHandling="merge">Older</a>
        }
      </nav>
    }
  `,
  styles: `
    :host {
      display: contents;
    }
  `,
})
export class Pager {
  readonly paging = input.required<Paging>();
}
