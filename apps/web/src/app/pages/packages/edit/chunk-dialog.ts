import { Component, computed, inject, input, signal } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { Field } from '../../../ui/field';
import { FormDialog } from '../../../ui/form-dialog';
import { toItems, toLines } from '../../../ui/lines';
import { ChoiceGroup } from './choice-group';
import type { ChunkSource } from './definition';
import { type Edit, PackageEditsFacade } from './package-edits.facade';

/** Changes a chunk of the backlog, or adds one. */
@Component({
  selector: 'cs-chunk-dialog',
  imports: [ChoiceGroup, Field, FormDialog, FormsModule],
  templateUrl: './chunk-dialog.html',
})
export class ChunkDialog {
  readonly edit = input.required<Edit>();
  protected readonly edits = inject(PackageEditsFacade);
  protected readonly reason = signal('');
  protected readonly isEmergency = computed(() => this.edit().kind === 'emergency');
  protected readonly heading = computed(() => {
    if (this.edit().key) return 'Edit the chunk';
    return this.isEmergency() ? 'Add an emergency chunk' : 'Add a chunk';
  });
  protected readonly checks = computed(() =>
    this.edit().checkNames.map((value) => ({ value, label: value })),
  );
  protected readonly others = computed(() =>
    this.edit().definition.chunks.flatMap(({ key }) =>
      key === this.edit().key ? [] : { value: key, label: key },
    ),
  );
  /** A copy, which the fields write to. */
  protected readonly form = computed(() => {
    const { definition, key, checkNames } = this.edit();
    const chunk = definition.chunks.find((one) => one.key === key);
    return {
      key: key ?? '',
      milestone: chunk?.milestone ?? '',
      goal: chunk?.goal ?? '',
      testImpact: chunk?.testImpact ?? '',
      checks: chunk?.checks ?? checkNames,
      dependsOn: chunk?.dependsOn ?? [],
      acceptance: toLines(chunk?.acceptance ?? []),
      outOfScope: toLines(chunk?.outOfScope ?? []),
      likelyFiles: toLines(chunk?.likelyFiles ?? []),
      generatedFiles: toLines(chunk?.generatedFiles ?? []),
    };
  });

  protected readonly save = (): Promise<void> => {
    const form = this.form();
    const chunk: ChunkSource = {
      ...form,
      milestone: form.milestone.trim() || null,
      acceptance: toItems(form.acceptance),
      outOfScope: toItems(form.outOfScope),
      likelyFiles: toItems(form.likelyFiles),
      generatedFiles: toItems(form.generatedFiles),
    };
    if (this.edit().key) return this.edits.saveChunk(chunk);
    return this.edits.addChunk(chunk, this.isEmergency() ? this.reason() : null);
  };
}
