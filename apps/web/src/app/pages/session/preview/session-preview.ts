import { Component, inject } from '@angular/core';
import { MonitorPlay } from 'lucide';
import { EmptyState } from '../../../ui/empty-state';
import { ErrorMessage } from '../../../ui/error-message';
import { LoadStatus } from '../../../ui/load-status';
import { OnlyFor } from '../../../ui/only-for';
import { RelativeTime } from '../../../ui/relative-time';
import { StatusBadge } from '../../../ui/status-badge';
import { TerminalOutput } from '../../../widgets/terminal/terminal-output';
import { PreviewFacade } from './preview.facade';
import { ServiceCard } from './service-card';

@Component({
  selector: 'cs-session-preview',
  imports: [
    EmptyState,
    ErrorMessage,
    LoadStatus,
    OnlyFor,
    RelativeTime,
    ServiceCard,
    StatusBadge,
    TerminalOutput,
  ],
  providers: [PreviewFacade],
  templateUrl: './session-preview.html',
  host: { class: 'stack' },
  styles: `
    .gallery {
      display: grid;
      grid-template-columns: repeat(auto-fill, minmax(min(320px, 100%), 1fr));
      gap: var(--space-3);
    }
    h2:not(:first-of-type) {
      margin-top: var(--space-2);
    }
    figure {
      margin: 0;
    }
    img {
      display: block;
      width: 100%;
      height: auto;
      border: 1px solid var(--border);
      border-radius: var(--radius);
    }
  `,
})
export class SessionPreview {
  protected readonly facade = inject(PreviewFacade);
  protected readonly emptyIcon = MonitorPlay;
}
