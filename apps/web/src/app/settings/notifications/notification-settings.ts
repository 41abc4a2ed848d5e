import { Component, inject } from '@angular/core';
import { RouterLink } from '@angular/router';
import { OnlyFor } from '../../accounts/only-for';
import { BrowserNotifications } from '../../shell/browser-notifications';
import { Copyable } from '../../ui/copyable';
import { ErrorMessage } from '../../ui/error-message';
import { LoadStatus } from '../../ui/load-status';
import { Notice } from '../../ui/notice';
import { StatusBadge } from '../../ui/status-badge';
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
