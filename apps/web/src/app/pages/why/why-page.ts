import { ScrollingModule } from '@angular/cdk/scrolling';
import { Component, inject } from '@angular/core';
import { RouterLink } from '@angular/router';
import { SearchX, Signature } from 'lucide';
import { EmptyState } from '../../ui/empty-state';
import { Icon } from '../../ui/icon';
import { LoadStatus } from '../../ui/load-status';
import { RelativeTime } from '../../ui/relative-time';
import { WhyFacade } from './why.facade';

@Component({
  selector: 'cs-why-page',
  imports: [EmptyState, Icon, LoadStatus, RelativeTime, RouterLink, ScrollingModule],
  providers: [WhyFacade],
  templateUrl: './why-page.html',
  styleUrl: './why-page.css',
  host: { class: 'page wide' },
})
export class WhyPage {
  protected readonly facade = inject(WhyFacade);
  protected readonly icons = { SearchX, Signature };
}
