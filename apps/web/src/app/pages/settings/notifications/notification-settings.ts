import { Component, inject } from '@angular/core';
import { RouterLink } from '@angular/router';
import { Copyable } from '../../../ui/copyable';
import { ErrorMessage } from '../../../ui/error-message';
import { LoadStatus } from '../../../ui/load-status';
import { Notice } from '../../../ui/notice';
import { OnlyFor } from '../../../ui/only-for';
import { StatusBadge } from '../../../ui/status-badge';
import { BrowserNotifications } from '../../../widgets/attention/browser-notifications';
import { NotificationsFacade } from './notifications.facade';

@Component({
  selector: 'cs-notification-settings',
  imports: [Copyable, ErrorMessage, LoadStatus, Notice, OnlyFor, RouterLink, StatusBadge],
  providers: [NotificationsFacade],
  templateUrl: './notification-settings.html',
  host: { class: 'stack' },
})
export class NotificationSettings {
  protected readonly facade = inject(NotificationsFacade);
  protected readonly browser = inject(BrowserNotifications);
}
