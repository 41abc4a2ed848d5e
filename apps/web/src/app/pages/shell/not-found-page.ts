import { Component } from '@angular/core';
import { RouterLink } from '@angular/router';
import { SearchX } from 'lucide';
import { EmptyState } from '../../ui/empty-state';

@Component({
  selector: 'cs-not-found-page',
  imports: [EmptyState, RouterLink],
  template: `
    <h1 class="visually-hidden">Not found</h1>
    <cs-empty-state [icon]="icon" heading="There is no page at this address">
      Check the link, or go to the <a routerLink="/">inbox</a>.
    </cs-empty-state>
  `,
})
export class NotFoundPage {
  protected readonly icon = SearchX;
}
