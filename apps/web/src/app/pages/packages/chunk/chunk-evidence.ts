import { Component, input } from '@angular/core';
import { HeadedLists } from '../../../ui/headed-lists';
import { Markdown } from '../../../ui/markdown/markdown';
import { RelativeTime } from '../../../ui/relative-time';
import { Sentence } from '../../../ui/sentence';
import { StatusBadge } from '../../../ui/status-badge';
import { StatusIcon } from '../../../ui/status-icon';
import { EvidenceSummary } from '../../../widgets/evidence/evidence-summary';
import type { ChunkView } from './chunk-view';

@Component({
  selector: 'cs-chunk-evidence',
  imports: [EvidenceSummary, HeadedLists, Markdown, RelativeTime, Sentence, StatusBadge, StatusIcon],
  templateUrl: './chunk-evidence.html',
  host: { class: 'with-aside' },
  styles: `
    .criterion {
      display: flex;
      gap: 10px;
    }
    .entry {
      display: grid;
      grid-template-columns: 96px minmax(0, 1fr) auto;
      align-items: baseline;
      gap: var(--space-1) var(--space-3);
    }
    .said {
      --gap: var(--space-1);
      align-items: flex-start;
    }
    cs-markdown {
      max-width: 100%;
    }
    @media (width < 600px) {
      .entry {
        grid-template-columns: minmax(0, 1fr) auto;
      }
      .said {
        grid-area: 2 / 1 / 3 / 3;
      }
    }
  `,
})
export class ChunkEvidence {
  readonly chunk = input.required<ChunkView>();
}
