import { Component, inject } from '@angular/core';
import { MeFacade } from '../../../data/me.facade';
import { Notice } from '../../../ui/notice';

@Component({
  selector: 'cs-viewer-notice',
  imports: [Notice],
  template: `
    @if (account.lacks('APPROVER')) {
      <cs-notice
        >You are a viewer: you can read, but not change anything. An admin can change your role.</cs-notice
      >
    }
  `,
  styles: `
    cs-notice {
      margin-bottom: var(--space-4);
    }
  `,
})
export class ViewerNotice {
  protected readonly account = inject(MeFacade);
}
