import { Component, computed, input } from '@angular/core';
import { RouterLink } from '@angular/router';
import { DiffStat } from '../../../ui/diff-stat';
import { LongText } from '../../../ui/long-text';
import { StatusBadge } from '../../../ui/status-badge';
import { FlagList } from '../../../widgets/evidence/flag-list';
import { LineEvidenceFacade } from '../../../widgets/evidence/line-evidence.facade';
import { LineTally } from '../../../widgets/evidence/line-tally';
import { VerdictLine } from '../../../widgets/evidence/verdict-line';
import { GoalText } from '../../../widgets/goal/goal-text';
import { type BriefView, toUnnoticedView } from './brief-view';

@Component({
  selector: 'section[csSessionBrief]',
  imports: [DiffStat, FlagList, GoalText, LineTally, LongText, RouterLink, StatusBadge, VerdictLine],
  templateUrl: './session-brief.html',
  styleUrl: './session-brief.css',
  host: { class: 'card rows', 'aria-label': 'Evidence' },
})
export class SessionBrief {
  readonly brief = input.required<BriefView>();
  protected readonly lines = new LineEvidenceFacade(computed(() => this.brief().id));
  protected readonly concerns = computed(() => [
    ...this.brief().concerns,
    ...this.lines.unnoticed().map(toUnnoticedView),
  ]);
}
