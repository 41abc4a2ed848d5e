import { computed, inject, Injectable } from '@angular/core';
import { Router } from '@angular/router';
import type { ChangeRequirementInput } from '@countersign/api';
import { command } from '../../../data/command';
import { draft } from '../../../data/drafts';
import { GraphqlClient } from '../../../data/graphql-client';
import { pathParam } from '../../../data/url-state';
import { type DraftForm, toDraft, toDraftForm } from './draft-form';
import { RequirementFacade } from './requirement.facade';
import {
  AmendRequirementDocument,
  ApproveRequirementDocument,
  CancelRequirementDocument,
  EditRequirementDocument,
  PlanRequirementDocument,
} from './requirement.generated';

interface Editing {
  form: DraftForm;
  /** The version that it began as. */
  from: number | undefined;
}

@Injectable()
export class RequirementActionsFacade {
  private readonly client = inject(GraphqlClient);
  private readonly router = inject(Router);
  private readonly page = inject(RequirementFacade);
  private readonly id = pathParam('requirementId');
  private readonly latest = computed(() => this.page.stored()?.versions.at(-1));
  private readonly editing = draft<Editing | undefined>(() => `requirement.${this.id()}`, undefined);

  readonly form = computed(() => this.editing()?.form);
  /** The number of a version that arrived after the editor opened. */
  readonly newerVersion = computed(() => {
    const number = this.latest()?.number;
    return number === this.editing()?.from ? undefined : number;
  });

  readonly approve = command(async (version: number) => {
    const input = { requirementId: this.id(), version };
    await this.client.request(ApproveRequirementDocument, { input }).finally(() => this.page.state.refetch());
  });
  readonly save = command(async (form: DraftForm) => {
    await this.change({ draft: toDraft(form) });
    this.editing.set(undefined);
  });

  edit(): void {
    this.editing.set({ form: toDraftForm(this.latest()?.draft), from: this.latest()?.number });
    this.showLatest();
  }

  keep(form: DraftForm): void {
    this.editing.set({ form: { ...form }, from: this.editing()?.from });
  }

  discard(): void {
    this.editing.set(undefined);
    this.save.clearError();
  }

  async change(change: Pick<ChangeRequirementInput, 'draft' | 'request'>): Promise<void> {
    const input = { ...change, requirementId: this.id(), version: this.latest()?.number };
    if (this.page.requirement()?.wasApproved) await this.client.request(AmendRequirementDocument, { input });
    else await this.client.request(EditRequirementDocument, { input });
    await this.page.state.refetch();
    this.showLatest();
  }

  async plan(guidance: string): Promise<void> {
    await this.client.request(PlanRequirementDocument, {
      input: { requirementId: this.id(), guidance: guidance.trim() || null },
    });
  }

  async cancel(): Promise<void> {
    await this.client.request(CancelRequirementDocument, { input: { requirementId: this.id() } });
  }

  private showLatest(): void {
    void this.router.navigate(['/requirements', this.id()]);
  }
}
