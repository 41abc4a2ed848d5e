import { Clipboard } from '@angular/cdk/clipboard';
import { Component, inject, input } from '@angular/core';
import { Copy } from 'lucide';
import { Icon } from './icon';
import { Toasts } from './toasts';

/** A command or a path, with a button that copies it. */
@Component({
  selector: 'cs-copyable',
  imports: [Icon],
  template: `
    <code class="grow user-text">{{ text() }}</code>
    <button
      type="button"
      class="button quiet small icon-only"
      [attr.aria-label]="'Copy ' + noun()"
      (click)="copy()"
    >
      <cs-icon [icon]="copyIcon" [size]="14" />
    </button>
  `,
  styles: `
    :host {
      display: flex;
      align-items: flex-start;
      gap: var(--space-2);
      padding: 3px 3px 3px 10px;
      border: 1px solid var(--border);
      border-radius: var(--radius);
      background: var(--surface-muted);
      color: var(--text);
      text-align: start;
    }
    code {
      align-self: center;
      padding-block: var(--space-1);
    }
  `,
})
export class Copyable {
  readonly text = input.required<string>();
  readonly noun = input('command');
  protected readonly copyIcon = Copy;
  private readonly clipboard = inject(Clipboard);
  private readonly toasts = inject(Toasts);

  protected copy(): void {
    const copied = this.clipboard.copy(this.text());
    this.toasts.show(
      copied ? `Copied the ${this.noun()}` : 'The browser refused to copy. Select the text instead.',
    );
  }
}
