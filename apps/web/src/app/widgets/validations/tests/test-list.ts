import { Component, input } from '@angular/core';
import { RouterLink } from '@angular/router';
import { LoadStatus } from '../../../ui/load-status';
import { Notice } from '../../../ui/notice';
import { StatusBadge } from '../../../ui/status-badge';
import { TestListFacade } from './test-list.facade';

@Component({
  selector: 'cs-test-list',
  imports: [LoadStatus, Notice, RouterLink, StatusBadge],
  templateUrl: './test-list.html',
  styles: `
    :host {
      display: contents;
    }
    table {
      width: 100%;
      border-collapse: collapse;
    }
    td {
      padding: var(--space-2) 0;
      border-top: 1px solid var(--border);
      vertical-align: top;

      &:first-child {
        width: 96px;
      }
    }
    a {
      margin-left: auto;
    }
    pre {
      margin: var(--space-2) 0 0;
      font-size: var(--text-xs);
    }
  `,
})
export class TestList {
  readonly sessionId = input.required<string>();
  readonly validationId = input.required<string>();
  readonly label = input.required<string>();
  protected readonly facade = new TestListFacade(this.sessionId, this.validationId);
}
