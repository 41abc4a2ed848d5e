import { Component, computed, inject, input } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { Field } from '../../../ui/field';
import { FormDialog } from '../../../ui/form-dialog';
import { toItems, toLines } from '../../../ui/lines';
import { ChoiceGroup } from './choice-group';
import { POLICIES, settingsOf, stopChoices, type Definition } from './definition';
import { PackageEditsFacade } from './package-edits.facade';

@Component({
  selector: 'cs-settings-dialog',
  imports: [ChoiceGroup, Field, FormDialog, FormsModule],
  templateUrl: './settings-dialog.html',
})
export class SettingsDialog {
  readonly definition = input.required<Definition>();
  protected readonly edits = inject(PackageEditsFacade);
  protected readonly policies = POLICIES;
  protected readonly stops = computed(() => stopChoices(this.definition()));
  /** A copy, which the fields write to. */
  protected readonly form = computed(() => ({
    ...structuredClone(settingsOf(this.definition())),
    openQuestions: toLines(this.definition().openQuestions),
  }));

  protected readonly save = (): Promise<void> => {
    const form = this.form();
    const time = form.budget.time?.trim() ?? '';
    return this.edits.saveSettings({
      ...form,
      openQuestions: toItems(form.openQuestions),
      budget: { ...form.budget, time: time === '' ? null : time },
    });
  };
}
