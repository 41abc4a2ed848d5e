import { Component, input } from '@angular/core';
import { RouterLink } from '@angular/router';
import { DiffStat } from '../../../ui/diff-stat';
import { LongText } from '../../../ui/long-text';
import { StatusBadge } from '../../../ui/status-badge';
import { FlagList } from '../../../widgets/evidence/flag-list';
import type { BriefView } from './brief-view';

@Component({
  selector: 'section[csSessionBrief]',
  imports: [DiffStat, FlagList, LongText, RouterLink, StatusBadge],
  templateUrl: './session-brief.html',
  styleUrl: './session-brief.css',
  host: { class: 'card rows', 'aria-label': 'Evidence' },
})
export class SessionBrief {
  readonly brief = input.required<BriefView>();
}
