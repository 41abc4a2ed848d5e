import { Component, computed, input } from '@angular/core';
import { RouterLink } from '@angular/router';
import { DiffStat } from '../../ui/diff-stat';
import { StatusBadge } from '../../ui/status-badge';
import type { EvidenceView } from './evidence-view';
import { FlagList } from './flag-list';
import { VerdictLine } from './verdict-line';

@Component({
  selector: 'cs-evidence-summary',
  imports: [DiffStat, FlagList, RouterLink, StatusBadge, VerdictLine],
  template: `
    <cs-verdict-line class="small" [verdict]="evidence().verdict" />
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
    @if (concerns().length > 0) {
      <cs-flag-list [sessionId]="sessionId()" [flags]="concerns()" />
    }
  `,
  host: { class: 'stack' },
  styles: `
    :host {
      --gap: var(--space-2);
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
  protected readonly concerns = computed(() => [...this.evidence().flags, ...this.evidence().leftBehind]);
}
