import { NgTemplateOutlet } from '@angular/common';
import { Component, effect, inject, model, signal } from '@angular/core';
import { CircleDot, Lightbulb, Target } from 'lucide';
import { Field } from '../../ui/field';
import { Icon } from '../../ui/icon';
import type { StartingPoint } from '../../ui/overlays';
import { ComposerFacade } from './composer.facade';
import { IdeaComposer } from './idea-composer';
import { RunComposer } from './run-composer';

const CHOICES = [
  { from: 'goal', label: 'A goal', icon: Target },
  { from: 'idea', label: 'An idea', icon: Lightbulb },
  { from: 'issue', label: 'An issue', icon: CircleDot },
] as const;

/** The one place where work starts. What was typed stays when the starting point changes. */
@Component({
  selector: 'cs-composer',
  imports: [Field, Icon, IdeaComposer, NgTemplateOutlet, RunComposer],
  providers: [ComposerFacade],
  template: `
    <ng-template #issueFields>
      @if (from() === 'issue') {
        <label csField="Issue" hint="Its number or its address, on the project's forge.">
          <input
            #issue
            class="input"
            required
            autocomplete="off"
            [value]="facade.issue()"
            (input)="facade.issue.set(issue.value)"
          />
        </label>
        <label class="cluster small">
          <input #large type="checkbox" [checked]="isLarge()" (change)="isLarge.set(large.checked)" />It is
          large: draft a requirement from it
        </label>
      }
    </ng-template>
    @if (from() === 'idea' || (from() === 'issue' && isLarge())) {
      <cs-idea-composer><ng-container [ngTemplateOutlet]="issueFields" /></cs-idea-composer>
    } @else {
      <cs-run-composer><ng-container [ngTemplateOutlet]="issueFields" /></cs-run-composer>
    }
    <!-- Last in the document, so that a dialog gives the focus to the text. -->
    <div class="segments" role="group" aria-label="Start from">
      @for (choice of choices; track choice.from) {
        <button
          type="button"
          class="button quiet small"
          [attr.aria-pressed]="choice.from === from()"
          (click)="from.set(choice.from)"
        >
          <cs-icon [icon]="choice.icon" [size]="14" />{{ choice.label }}
        </button>
      }
    </div>
  `,
  host: { class: 'stack' },
  styles: `
    .segments {
      order: -1;
      align-self: flex-start;
    }
  `,
})
export class Composer {
  readonly from = model<StartingPoint>('goal');
  protected readonly choices = CHOICES;
  protected readonly facade = inject(ComposerFacade);
  protected readonly isLarge = signal(false);

  constructor() {
    effect(() => this.facade.isFromIssue.set(this.from() === 'issue'));
  }
}
