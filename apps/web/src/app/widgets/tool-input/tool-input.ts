import { Component, input } from '@angular/core';
import { FactList } from '../../ui/fact-list';
import { showInvisible } from '../../ui/invisible';
import type { ToolInputView } from './tool-input-view';

/** What a tool is given: a command as typed, changes as lines, and anything else by name. */
@Component({
  selector: 'cs-tool-input',
  imports: [FactList],
  template: `
    @if (view().command; as command) {
      <pre class="command user-text" [textContent]="visible(command)"></pre>
    }
    @for (change of view().changes; track $index) {
      <div class="change">
        <p class="small">
          {{ change.action }} <code class="user-text">{{ visible(change.path) }}</code>
          @for (remark of change.remarks; track remark) {
            <span class="muted"> · {{ remark }}</span>
          }
        </p>
        @if (change.passages.length > 0) {
          <div class="lines" role="group" tabindex="0" [attr.aria-label]="change.action + ' ' + change.path">
            @for (passage of change.passages; track $index) {
              <pre class="user-text" [class]="passage.kind" [textContent]="visible(passage.text)"></pre>
            }
          </div>
        }
      </div>
    }
    @if (view().facts.length > 0) {
      <cs-fact-list class="small" [facts]="view().facts" />
    }
  `,
  host: { class: 'stack' },
  styles: `
    :host {
      --gap: var(--space-2);
    }
    :host(:empty) {
      display: none;
    }
    .command,
    .change {
      overflow: hidden;
      border: 1px solid var(--border);
      border-radius: var(--radius);
      background: var(--surface-muted);
    }
    .command,
    p {
      padding: 6px 10px;
    }
    .command::before {
      color: var(--text-muted);
      content: '$ ' / '';
    }
    .lines {
      max-height: 320px;
      overflow: auto;
      border-top: 1px solid var(--border);
      background: var(--surface);
      outline-offset: -2px;
    }
    .lines pre {
      padding-inline: 10px;
      line-height: 20px;
    }
    .added {
      background: var(--success-soft);
    }
    .removed {
      background: var(--danger-soft);
    }
  `,
})
export class ToolInput {
  readonly view = input.required<ToolInputView>();
  protected readonly visible = showInvisible;
}
