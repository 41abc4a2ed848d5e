import { Component, inject, input, linkedSignal } from '@angular/core';
import { RouterLink } from '@angular/router';
import { Undo2 } from 'lucide';
import { pathParam } from '../../../data/url-state';
import { Icon } from '../../../ui/icon';
import { Notice } from '../../../ui/notice';
import { Shortcuts } from '../../../ui/shortcuts';
import { UndoDialog } from './undo-dialog';
import { UndoLinksFacade } from './undo.facade';

/** Says where the work went, offers to undo a landing, and links a session and its undo to each other. */
@Component({
  selector: 'cs-session-undo',
  imports: [Icon, Notice, RouterLink, UndoDialog],
  providers: [UndoLinksFacade],
  template: `
    @if (facade.correction(); as correction) {
      <cs-notice tone="warning">{{ correction }}</cs-notice>
    } @else if (outcome()) {
      <cs-notice tone="success">
        {{ outcome() }}
        @if (facade.canUndo()) {
          <button type="button" class="button" (click)="asking.set(true)">
            <cs-icon [icon]="undoIcon" />Undo
          </button>
        }
      </cs-notice>
    }
    @for (link of facade.links(); track link.sessionId) {
      <cs-notice
        >{{ link.lead }}
        <a class="user-text" [routerLink]="['/sessions', link.sessionId]">{{ link.label }}</a>.</cs-notice
      >
    }
    @if (asking()) {
      <cs-undo-dialog [subject]="facade.title()" (closed)="asking.set(false)" />
    }
  `,
  styles: `
    :host {
      display: contents;
    }
  `,
})
export class SessionUndo {
  readonly outcome = input<string>();
  protected readonly facade = inject(UndoLinksFacade);
  protected readonly asking = linkedSignal({ source: pathParam('sessionId'), computation: () => false });
  protected readonly undoIcon = Undo2;

  constructor() {
    const undo = { label: 'Undo this session', icon: Undo2, run: () => this.asking.set(true) };
    inject(Shortcuts).offer('Its landing', () => (this.facade.canUndo() ? [undo] : []));
  }
}
