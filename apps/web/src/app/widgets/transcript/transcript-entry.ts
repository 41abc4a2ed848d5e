import { Component, input, output } from '@angular/core';
import { ChevronDown, ChevronRight } from 'lucide';
import { Icon } from '../../ui/icon';
import { Markdown } from '../../ui/markdown/markdown';
import { Notice } from '../../ui/notice';
import { Sentence } from '../../ui/sentence';
import { StatusIcon } from '../../ui/status-icon';
import { TerminalOutput } from '../terminal/terminal-output';
import { ToolInput } from '../tool-input/tool-input';
import type { EntryView } from './entry-view';

@Component({
  selector: 'cs-transcript-entry',
  imports: [Icon, Markdown, Notice, Sentence, StatusIcon, TerminalOutput, ToolInput],
  template: `
    @let view = entry();
    @switch (view.form) {
      @case ('message') {
        <cs-markdown [text]="view.text" />
      }
      @case ('said') {
        <div class="said">
          <strong class="muted">{{ view.by }}</strong>
          <p class="user-text" [textContent]="view.text"></p>
        </div>
      }
      @case ('notice') {
        <cs-notice><cs-sentence [text]="view.text" /></cs-notice>
      }
      @case ('plan') {
        <ul class="said" aria-label="The agent's own list">
          @for (item of view.items; track $index) {
            <li>
              <cs-status-icon [status]="item.status" [size]="14" /><span class="grow">{{ item.text }}</span>
            </li>
          }
        </ul>
      }
      @case ('fold') {
        <button type="button" class="muted" [attr.aria-expanded]="open()" (click)="toggled.emit()">
          <cs-status-icon [status]="view.mark" [size]="14" />
          <span class="truncate">{{ view.title }}</span>
          <cs-icon [icon]="open() ? icons.ChevronDown : icons.ChevronRight" [size]="13" />
        </button>
        @if (open()) {
          <div class="folded stack">
            @if (view.text) {
              <cs-markdown class="muted" [text]="view.text" />
            }
            @if (view.input) {
              <cs-tool-input [view]="view.input" />
            }
            @if (view.output) {
              <cs-terminal-output [text]="view.output" [label]="'Output of ' + view.title" />
            }
          </div>
        }
      }
    }
  `,
  host: { class: 'small' },
  styles: `
    .said {
      padding: var(--space-2) 10px;
      border-radius: var(--radius);
      background: var(--surface-muted);
    }
    li,
    button {
      display: flex;
      gap: var(--space-2);
    }
    button {
      align-items: center;
      max-width: 100%;
      min-height: 24px;
      padding: 0;
      border: 0;
      background: none;
      cursor: pointer;
    }
    button:hover {
      color: var(--text);
    }
    .folded {
      --gap: var(--space-2);
      margin: var(--space-1) 0 0 6px;
      padding-left: 15px;
      border-left: 1px solid var(--border);
    }
  `,
})
export class TranscriptEntry {
  readonly entry = input.required<EntryView>();
  readonly open = input.required<boolean>();
  readonly toggled = output();
  protected readonly icons = { ChevronDown, ChevronRight };
}
