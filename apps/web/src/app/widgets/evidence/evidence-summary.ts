import { Component, input } from '@angular/core';
import { RouterLink } from '@angular/router';
import { DiffStat } from '../../ui/diff-stat';
import { StatusBadge } from '../../ui/status-badge';
import type { EvidenceView } from './evidence-view';
import { FlagList } from './flag-list';

@Component({
  selector: 'cs-evidence-summary',
  imports: [DiffStat, FlagList, RouterLink, StatusBadge],
  template: `
    <div class="cluster small">
      <a [routerLink]="['/sessions', sessionId(), 'diff']">{{ evidence().files }} changed</a>
      <cs-diff-stat [additions]="evidence().additions" [deletions]="evidence().deletions" />
      <div class="cluster">
        @for (check of evidence().checks; track check.name) {
          <cs-status-badge [status]="check.status" />
        } @empty {
          <span class="muted">No checks ran</span>
        }
      </div>
    </div>
    @if (evidence().flags.length > 0) {
      <cs-flag-list [sessionId]="sessionId()" [flags]="evidence().flags" />
    }
  `,
  host: { class: 'stack' },
  styles: `
    :host {
      padding: 10px var(--space-3);
      border-radius: var(--radius);
      background: var(--surface-muted);
    }
    cs-diff-stat {
      margin-right: auto;
    }
  `,
})
export class EvidenceSummary {
  readonly sessionId = input.required<string>();
  readonly evidence = input.required<EvidenceView>();
}
