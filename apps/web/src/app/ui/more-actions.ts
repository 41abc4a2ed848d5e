import { CdkMenuTrigger } from '@angular/cdk/menu';
import { Component, input, type TemplateRef } from '@angular/core';
import { Ellipsis } from 'lucide';
import { Icon } from './icon';

/** The button that opens an action bar's menu. */
@Component({
  selector: 'cs-more-actions',
  imports: [CdkMenuTrigger, Icon],
  template: `
    <button
      type="button"
      class="button icon-only"
      aria-label="More actions"
      [cdkMenuTriggerFor]="menu()"
      [cdkMenuPosition]="[
        { originX: 'end', originY: 'bottom', overlayX: 'end', overlayY: 'top' },
        { originX: 'start', originY: 'bottom', overlayX: 'start', overlayY: 'top' },
      ]"
    >
      <cs-icon [icon]="icon" />
    </button>
  `,
  styles: `
    :host {
      display: contents;
    }
  `,
})
export class MoreActions {
  readonly menu = input.required<TemplateRef<unknown>>();
  protected readonly icon = Ellipsis;
}
