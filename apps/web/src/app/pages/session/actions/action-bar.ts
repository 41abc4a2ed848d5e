import { CdkMenu, CdkMenuItem } from '@angular/cdk/menu';
import { Component, inject, input } from '@angular/core';
import { Download, GitBranch, LoaderCircle, SquareCode, Trash2 } from 'lucide';
import { MeFacade } from '../../../data/me.facade';
import { Editors } from '../../../ui/editors';
import { Icon } from '../../../ui/icon';
import { MoreActions } from '../../../ui/more-actions';
import { OnlyFor } from '../../../ui/only-for';
import type { SessionView } from '../session-view';
import { UpkeepFacade } from '../upkeep/upkeep.facade';
import { FinalizeDialog } from './finalize-dialog';
import { ReviewDialog } from './review-dialog';
import { SessionActionsFacade } from './session-actions.facade';

@Component({
  selector: 'cs-action-bar',
  imports: [CdkMenu, CdkMenuItem, FinalizeDialog, Icon, MoreActions, OnlyFor, ReviewDialog],
  template: `
    @let busy = actions.perform.pending();
    <cs-only-for to="act on it">
      @if (session().gate; as gate) {
        @if (gate.primary; as action) {
          <button
            type="button"
            class="button primary"
            [disabled]="busy"
            (click)="actions.begin(action.name, session())"
          >
            <cs-icon [icon]="busy ? icons.LoaderCircle : action.icon" />{{ action.label }}
          </button>
        } @else {
          <button type="button" class="button primary" disabled>
            <cs-icon [icon]="icons.LoaderCircle" />{{ gate.waitingFor }}
          </button>
        }
        @if (gate.secondary; as action) {
          <button
            type="button"
            class="button"
            [disabled]="busy"
            (click)="actions.begin(action.name, session())"
          >
            {{ action.label }}
          </button>
        }
      }
    </cs-only-for>
    <cs-more-actions [menu]="menu" />

    <ng-template #menu>
      <div class="menu" cdkMenu>
        @for (action of account.lacks('APPROVER') ? [] : session().menu; track action.name) {
          <button
            type="button"
            class="menu-item"
            cdkMenuItem
            [cdkMenuItemDisabled]="busy"
            (cdkMenuItemTriggered)="actions.begin(action.name, session())"
          >
            <cs-icon [icon]="action.icon" />{{ action.label }}
          </button>
        }
        @if (session().workspaceRoot; as root) {
          <a class="menu-item" cdkMenuItem [href]="editors.link(root)"
            ><cs-icon [icon]="icons.SquareCode" />Open in {{ editors.chosen() }}</a
          >
        }
        <a class="menu-item" cdkMenuItem [href]="session().patchUrl" [download]="session().shortId + '.patch'"
          ><cs-icon [icon]="icons.Download" />Download patch</a
        >
        @if (!session().upkeep.hasEnded && !account.lacks('APPROVER')) {
          <button
            type="button"
            class="menu-item"
            cdkMenuItem
            (cdkMenuItemTriggered)="upkeep.dialog.set({ name: 'target', session: session() })"
          >
            <cs-icon [icon]="icons.GitBranch" />Change target
          </button>
        }
        @if (session().upkeep.hasEnded && !account.lacks('ADMIN')) {
          <button
            type="button"
            class="menu-item"
            cdkMenuItem
            (cdkMenuItemTriggered)="upkeep.dialog.set({ name: 'delete', session: session() })"
          >
            <cs-icon [icon]="icons.Trash2" />Delete
          </button>
        }
      </div>
    </ng-template>

    @if (actions.dialog(); as request) {
      @if (request.name === 'finalize') {
        <cs-finalize-dialog [session]="request.session" />
      } @else {
        <cs-review-dialog [request]="request" />
      }
    }
  `,
  host: { class: 'cluster' },
  styles: `
    cs-finalize-dialog,
    cs-review-dialog {
      display: contents;
    }
    @media (width < 600px) {
      :host,
      .button:not(.icon-only) {
        flex: auto;
      }
    }
  `,
})
export class ActionBar {
  readonly session = input.required<SessionView>();
  protected readonly actions = inject(SessionActionsFacade);
  protected readonly upkeep = inject(UpkeepFacade);
  protected readonly account = inject(MeFacade);
  protected readonly editors = inject(Editors);
  protected readonly icons = { Download, GitBranch, LoaderCircle, SquareCode, Trash2 };
}
