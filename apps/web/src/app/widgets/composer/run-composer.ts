import { Component, computed, inject, signal } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { RouterLink } from '@angular/router';
import type { ApprovalLevel, RunMode } from '@countersign/api';
import { Play, SlidersHorizontal } from 'lucide';
import { ErrorMessage } from '../../ui/error-message';
import { Field } from '../../ui/field';
import { Icon } from '../../ui/icon';
import { LoadStatus } from '../../ui/load-status';
import { Notice } from '../../ui/notice';
import { APPROVAL_LEVELS, RUN_MODES } from '../rows/run-status';
import { TargetField } from '../target/target-field';
import { AgentChooser, NO_CHOICE } from '../task/agent-chooser';
import { AttachmentPicker } from '../task/attachment-picker';
import { ComposerFacade } from './composer.facade';

@Component({
  selector: 'cs-run-composer',
  imports: [
    AgentChooser,
    AttachmentPicker,
    ErrorMessage,
    Field,
    FormsModule,
    Icon,
    LoadStatus,
    Notice,
    RouterLink,
    TargetField,
  ],
  templateUrl: './run-composer.html',
  styles: `
    .fields {
      display: grid;
      grid-template-columns: repeat(auto-fit, minmax(min(170px, 45%), 1fr));
      gap: var(--space-3);
    }
    .hint {
      flex: 1 1 240px;
    }
    .hint + div {
      margin-left: auto;
    }
    .dry-run {
      gap: var(--space-1);
    }
  `,
})
export class RunComposer {
  protected readonly facade = inject(ComposerFacade);
  protected readonly icons = { Play, SlidersHorizontal };
  protected readonly modes = Object.entries(RUN_MODES);
  protected readonly approvals = Object.entries(APPROVAL_LEVELS);

  protected readonly goal = this.facade.text;
  protected readonly projectId = this.facade.projectId;
  protected readonly targetBranch = signal('');
  protected readonly mode = signal<RunMode>('ORCHESTRATE');
  protected readonly choice = signal(NO_CHOICE);
  protected readonly attachments = this.facade.attachments;
  protected readonly approval = signal<ApprovalLevel>('PLAN');
  protected readonly dryRun = signal(false);
  protected readonly showsLimits = signal(false);
  protected readonly attempts = signal<number | null>(null);
  protected readonly tokens = signal<number | null>(null);
  protected readonly dollars = signal<number | null>(null);
  protected readonly minutes = signal<number | null>(null);

  protected readonly limitCount = computed(
    () =>
      [this.attempts(), this.tokens(), this.dollars(), this.minutes()].filter((limit) => limit !== null)
        .length,
  );
  protected readonly hint = computed(() =>
    this.dryRun() ? 'Shows a plan, writes nothing and asks no one.' : RUN_MODES[this.mode()].hint,
  );

  protected submit(): void {
    const minutes = this.minutes();
    void this.facade.start.run({
      projectId: this.projectId(),
      targetBranch: this.targetBranch() || null,
      goal: this.goal(),
      mode: this.mode(),
      ...this.choice(),
      attachments: this.attachments(),
      approval: this.approval(),
      dryRun: this.dryRun(),
      maxIterations: this.attempts(),
      budget: { tokens: this.tokens(), costUsd: this.dollars(), durationMs: minutes && minutes * 60_000 },
    });
  }
}
