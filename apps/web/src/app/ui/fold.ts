import { NgTemplateOutlet } from '@angular/common';
import { Component, contentChild, input, signal, TemplateRef } from '@angular/core';

/** Many things of one kind, as a line that opens. Its template is drawn only then. */
@Component({
  selector: 'cs-fold',
  imports: [NgTemplateOutlet],
  template: `
    <details #details (toggle)="open.set(details.open)">
      <summary>
        <strong>{{ label() }}</strong>&ngsp;<span class="count">{{ count().toLocaleString('en') }}</span>
      </summary>
      @if (open()) {
        <div tabindex="0" role="group" [attr.aria-label]="label()">
          <ng-container [ngTemplateOutlet]="content()" />
        </div>
      }
    </details>
  `,
  styles: `
    :host {
      display: block;
      min-width: 0;
    }
    .count {
      display: inline-block;
      line-height: 18px;
    }
    div {
      max-height: 280px;
      margin-top: var(--space-2);
      overflow-y: auto;
      overflow-wrap: anywhere;
    }
  `,
})
export class Fold {
  readonly label = input.required<string>();
  readonly count = input.required<number>();
  protected readonly content = contentChild.required(TemplateRef);
  protected readonly open = signal(false);
}
