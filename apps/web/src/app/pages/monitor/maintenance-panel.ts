import { Component, inject } from '@angular/core';
import { RouterLink } from '@angular/router';
import { ErrorMessage } from '../../ui/error-message';
import { LoadStatus } from '../../ui/load-status';
import { Notice } from '../../ui/notice';
import { OnlyFor } from '../../ui/only-for';
import { Sentence } from '../../ui/sentence';
import { MaintenanceFacade } from './maintenance.facade';

@Component({
  selector: 'cs-maintenance-panel',
  imports: [ErrorMessage, LoadStatus, Notice, OnlyFor, RouterLink, Sentence],
  providers: [MaintenanceFacade],
  templateUrl: './maintenance-panel.html',
  styleUrl: './monitor.css',
  host: { class: 'stack' },
})
export class MaintenancePanel {
  protected readonly facade = inject(MaintenanceFacade);
}
