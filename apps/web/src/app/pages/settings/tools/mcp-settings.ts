import { Component, inject } from '@angular/core';
import { RouterLink } from '@angular/router';
import { LoaderCircle, Plug, RefreshCw } from 'lucide';
import { EmptyState } from '../../../ui/empty-state';
import { ErrorMessage } from '../../../ui/error-message';
import { Icon } from '../../../ui/icon';
import { LoadStatus } from '../../../ui/load-status';
import { Notice } from '../../../ui/notice';
import { Sentence } from '../../../ui/sentence';
import { StatusBadge } from '../../../ui/status-badge';
import { McpFacade } from './mcp.facade';

@Component({
  selector: 'cs-mcp-settings',
  imports: [EmptyState, ErrorMessage, Icon, LoadStatus, Notice, RouterLink, Sentence, StatusBadge],
  providers: [McpFacade],
  template: `
    <cs-load-status [state]="facade.state" />
    <cs-error-message [error]="facade.probe.error()" />
    @if (facade.servers(); as servers) {
      @if (servers.length > 0) {
        <section class="card" aria-label="MCP servers">
          <div class="card-header">
            <h2>MCP servers</h2>
            <button
              type="button"
              class="button small"
              [disabled]="facade.probe.pending()"
              (click)="facade.probe.run()"
            >
              <cs-icon
                [icon]="facade.probe.pending() ? icons.LoaderCircle : icons.RefreshCw"
                [size]="13"
              />Connect and check
            </button>
          </div>
          <ul class="rows">
            @for (server of servers; track server.name) {
              <li class="stack">
                <div class="cluster">
                  <p class="grow">
                    <strong>{{ server.name }}</strong>&ngsp;<span class="muted small">{{
                      server.transport
                    }}</span>
                  </p>
                  <cs-status-badge [status]="server.status" />
                </div>
                @if (server.error) {
                  <cs-notice tone="danger"><cs-sentence [text]="server.error" /></cs-notice>
                }
                @for (warning of server.warnings; track $index) {
                  <cs-notice tone="warning"><cs-sentence [text]="warning" /></cs-notice>
                }
                @if (server.tools.length > 0) {
                  <details class="small">
                    <summary class="muted">{{ server.toolCount }}</summary>
                    @for (tool of server.tools; track tool.name) {
                      <p class="tool">
                        <code>{{ tool.name }}</code>&ngsp;<span class="muted">{{ tool.description }}</span>
                      </p>
                    }
                  </details>
                }
              </li>
            }
          </ul>
        </section>
      } @else {
        <cs-empty-state
          class="card"
          [icon]="icons.Plug"
          heading="No MCP servers"
          command="mcpServers: { docs: { command: PROGRAM, args: [] } }"
        >
          Plans and the built-in agent can call an MCP server's tools. Name one in
          <a routerLink="/settings/file">config.yml</a>, by its command or its URL.
        </cs-empty-state>
      }
    }
  `,
  host: { class: 'stack' },
  styles: `
    li {
      --gap: 6px;
    }
    .tool {
      margin-top: 6px;
      overflow-wrap: anywhere;
    }
  `,
})
export class McpSettings {
  protected readonly facade = inject(McpFacade);
  protected readonly icons = { LoaderCircle, Plug, RefreshCw };
}
