import { Component, inject, input, signal } from '@angular/core';
import { RouterLink } from '@angular/router';
import { Ban, Pause, Play, RotateCcw, Signature } from 'lucide';
import { MeFacade } from '../../../data/me.facade';
import { Dialog } from '../../../ui/dialog';
import { Icon } from '../../../ui/icon';
import { Shortcuts } from '../../../ui/shortcuts';
import { RunActionsFacade } from './run-actions.facade';
import type { RunView } from './run-view';

const PRIMARY = {
  resume: { label: 'Resume', icon: Play },
  execute: { label: 'Execute plan', icon: Play },
  retry: { label: 'Try again', icon: RotateCcw },
};

@Component({
  selector: 'cs-run-action-bar',
  imports: [Dialog, Icon, RouterLink],
  template: `
    @let busy = perform.pending();
    @let next = isEditing() ? undefined : run().next;
    @if (next === 'review') {
      <a class="button primary" [routerLink]="['/sessions', run().sessionId, 'diff']">
        <cs-icon [icon]="icons.Signature" />Review and land
      </a>
    } @else if (next) {
      <button type="button" class="button primary" [disabled]="busy" (click)="perform.run(next)">
        <cs-icon [icon]="primary[next].icon" [size]="14" />{{ primary[next].label }}
      </button>
    }
    @if (run().canPause) {
      <button type="button" class="button" [disabled]="busy" (click)="perform.run('pause')">
        <cs-icon [icon]="icons.Pause" [size]="14" />Pause
      </button>
    }
    @if (run().isUnderWay) {
      <button type="button" class="button danger" [disabled]="busy" (click)="confirming.set(true)">
        Cancel run
      </button>
    }
    @if (confirming()) {
      <cs-dialog #dialog heading="Cancel this run?" [subject]="run().title" (closed)="confirming.set(false)">
        <div class="stack">
          <p>
            Its commands and agents stop at once, and it cannot be resumed. What it has changed stays on
            record.
          </p>
          <div class="form-actions">
            <button type="button" class="button" (click)="dialog.close()">Keep it going</button>
            <button type="button" class="button danger" (click)="dialog.close(); perform.run('cancel')">
              Cancel run
            </button>
          </div>
        </div>
      </cs-dialog>
    }
  `,
  host: { class: 'cluster' },
})
export class RunActionBar {
  readonly run = input.required<RunView>();
  /** The editor has the primary button then, and one here would ignore the edit. */
  readonly isEditing = input.required<boolean>();
  protected readonly perform = inject(RunActionsFacade).perform;
  protected readonly confirming = signal(false);
  protected readonly primary = PRIMARY;
  protected readonly icons = { Pause, Signature };

  constructor() {
    const account = inject(MeFacade);
    inject(Shortcuts).offer('This run', () => {
      const { next, canPause, isUnderWay } = this.run();
      if (account.lacks('APPROVER')) return [];
      return [
        ...(next && next !== 'review' && !this.isEditing()
          ? [{ ...PRIMARY[next], run: () => this.perform.run(next) }]
          : []),
        ...(canPause ? [{ label: 'Pause the run', icon: Pause, run: () => this.perform.run('pause') }] : []),
        ...(isUnderWay ? [{ label: 'Cancel the run', icon: Ban, run: () => this.confirming.set(true) }] : []),
      ];
    });
  }
}
