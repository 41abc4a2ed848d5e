import { Component, computed, input } from '@angular/core';
import { ExternalLink } from 'lucide';
import { ErrorMessage } from '../../../ui/error-message';
import { Icon } from '../../../ui/icon';
import { Notice } from '../../../ui/notice';
import { OnlyFor } from '../../../ui/only-for';
import { StatusBadge } from '../../../ui/status-badge';
import { TerminalOutput } from '../../../widgets/terminal/terminal-output';
import type { ServiceView } from './preview-view';
import { ServiceFacade } from './service.facade';

@Component({
  selector: 'cs-service-card',
  imports: [ErrorMessage, Icon, Notice, OnlyFor, StatusBadge, TerminalOutput],
  template: `
    @let view = service();
    <div class="cluster">
      <div class="cluster lead">
        <h3>{{ view.name }}</h3>
        <cs-status-badge [status]="view.status" />
        <code class="muted user-text">{{ view.command }}</code>
      </div>
      <div class="cluster">
        @if (view.previewUrl; as url) {
          <a class="button small" [href]="url" target="_blank" rel="noopener noreferrer"
            >Open preview<cs-icon [icon]="leaveIcon" [size]="13"
          /></a>
        }
        <cs-only-for>
          @if (open()) {
            <button
              type="button"
              class="button small"
              [disabled]="facade.restart.pending()"
              (click)="facade.restart.run()"
            >
              {{ view.alive ? 'Restart' : 'Start' }}
            </button>
          }
          @if (view.alive) {
            <button
              type="button"
              class="button small"
              [disabled]="facade.stop.pending()"
              (click)="facade.stop.run()"
            >
              Stop
            </button>
          }
        </cs-only-for>
      </div>
    </div>
    @if (view.previewUrl) {
      <cs-only-for>
        <form class="cluster" (submit)="$event.preventDefault(); facade.screenshot.run(path.value)">
          <input
            #path
            class="input mono"
            aria-label="Path of the page"
            placeholder="/"
            autocapitalize="off"
            spellcheck="false"
          />
          <button type="submit" class="button" [disabled]="facade.screenshot.pending()">
            Take a screenshot
          </button>
        </form>
      </cs-only-for>
    }
    @if (view.elsewhere) {
      <p class="muted">It runs on another machine. Restart it to preview it from this server’s.</p>
    }
    @if (view.error) {
      <cs-notice tone="danger">{{ view.error }}</cs-notice>
    } @else {
      <cs-error-message [error]="facade.error()" />
    }
    @if (facade.log(); as log) {
      <cs-terminal-output [text]="log" [label]="'Console of ' + view.name" />
    }
  `,
  host: { class: 'card card-body stack', role: 'group', '[attr.aria-label]': 'service().name' },
  styles: `
    input {
      flex: 0 1 280px;
    }
  `,
})
export class ServiceCard {
  readonly sessionId = input.required<string>();
  readonly service = input.required<ServiceView>();
  readonly open = input.required<boolean>();

  protected readonly leaveIcon = ExternalLink;
  protected readonly facade = new ServiceFacade(
    computed(() => ({ sessionId: this.sessionId(), name: this.service().name })),
  );
}
