import { Component } from '@angular/core';
import { KeyRound } from 'lucide';
import { EmptyState } from '../ui/empty-state';

@Component({
  selector: 'cs-signed-out-page',
  imports: [EmptyState],
  template: `
    <main>
      <h1 class="visually-hidden">Countersign</h1>
      <cs-empty-state [icon]="icon" heading="You are signed out" command="countersign open">
        Run this where Countersign is running. It opens a link that signs this browser in.
      </cs-empty-state>
    </main>
  `,
  styles: `
    main {
      padding-top: 18vh;
    }
  `,
})
export class SignedOutPage {
  protected readonly icon = KeyRound;
}
