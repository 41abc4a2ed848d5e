import { Component, computed, inject, input, linkedSignal } from '@angular/core';
import { ChevronDown, ChevronRight, Circle } from 'lucide';
import { MeFacade } from '../../data/me.facade';
import { Icon } from '../../ui/icon';
import { Notice } from '../../ui/notice';
import { OnlyFor } from '../../ui/only-for';
import { RelativeTime } from '../../ui/relative-time';
import type { Status } from '../../ui/status';
import { StatusBadge } from '../../ui/status-badge';
import { VALIDATION_STATUS } from '../../ui/validation-status';
import { TestList } from './tests/test-list';
import { ValidationOutput } from './validation-output';
import type { ValidationView } from './validation-view';
import type { ValidationsFacade } from './validations.facade';

const NOT_RUN: Status = { label: 'Not run', tone: 'neutral', icon: Circle };

@Component({
  selector: 'cs-validation-row',
  imports: [Icon, Notice, OnlyFor, RelativeTime, StatusBadge, TestList, ValidationOutput],
  templateUrl: './validation-row.html',
  styleUrl: './validation-row.css',
  host: { role: 'listitem' },
})
export class ValidationRow {
  readonly validation = input.required<ValidationView>();
  readonly facade = input.required<ValidationsFacade>();

  private readonly startsOpen = computed(() => this.validation().startsOpen);
  /** A row may open by itself but never closes by itself: someone may be reading it. */
  protected readonly account = inject(MeFacade);
  protected readonly open = linkedSignal<boolean, boolean>({
    source: this.startsOpen,
    computation: (startsOpen, previous) => startsOpen || (previous?.value ?? false),
  });
  protected readonly chevron = computed(() => (this.open() ? ChevronDown : ChevronRight));
  protected readonly status = computed((): Status => {
    const { isProof, status, outdated } = this.validation();
    if (!status) return NOT_RUN;
    // The tests of a proof or a control are meant to fail, so its result is no alarm.
    return outdated || isProof
      ? { ...VALIDATION_STATUS[status], tone: 'neutral' }
      : VALIDATION_STATUS[status];
  });
}
