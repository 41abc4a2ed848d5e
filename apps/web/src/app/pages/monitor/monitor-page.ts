import { Component, inject } from '@angular/core';
import { RouterLink } from '@angular/router';
import { ErrorMessage } from '../../ui/error-message';
import { LoadStatus } from '../../ui/load-status';
import { OnlyFor } from '../../ui/only-for';
import { RelativeTime } from '../../ui/relative-time';
import { StatusBadge } from '../../ui/status-badge';
import { MaintenancePanel } from './maintenance-panel';
import { MonitorFacade } from './monitor.facade';
import { StatisticsPanel } from './statistics-panel';

@Component({
  selector: 'cs-monitor-page',
  imports: [
    ErrorMessage,
    LoadStatus,
    MaintenancePanel,
    OnlyFor,
    RelativeTime,
    RouterLink,
    StatisticsPanel,
    StatusBadge,
  ],
  providers: [MonitorFacade],
  templateUrl: './monitor-page.html',
  styleUrl: './monitor.css',
  host: { class: 'page wide' },
})
export class MonitorPage {
  protected readonly facade = inject(MonitorFacade);
}
