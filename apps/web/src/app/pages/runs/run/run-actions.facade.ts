import { inject, Injectable } from '@angular/core';
import { Router } from '@angular/router';
import { command } from '../../../data/command';
import { draft } from '../../../data/drafts';
import { GraphqlClient } from '../../../data/graphql-client';
import { pathParam } from '../../../data/url-state';
import { RunFacade } from './run.facade';
import {
  CancelRunDocument,
  EditPlanDocument,
  ExecuteRunDocument,
  PauseRunDocument,
  PlanSourcesDocument,
  ResumeRunDocument,
  RetryRunDocument,
  type RunDetailsFragment,
} from './run.generated';

type RunAction = 'pause' | 'resume' | 'cancel' | 'edit' | 'execute' | 'retry';

@Injectable()
export class RunActionsFacade {
  private readonly client = inject(GraphqlClient);
  private readonly router = inject(Router);
  private readonly runId = pathParam('runId');
  private readonly run = inject(RunFacade).stored;

  private readonly actions: Record<RunAction, (run: RunDetailsFragment) => Promise<unknown>> = {
    pause: ({ id }) => this.client.request(PauseRunDocument, { input: { runId: id } }),
    resume: ({ id }) => this.client.request(ResumeRunDocument, { input: { runId: id } }),
    cancel: ({ id }) => this.client.request(CancelRunDocument, { input: { runId: id } }),
    execute: (run) => this.execute(run),
    retry: async ({ id }) =>
      this.open((await this.client.request(RetryRunDocument, { input: { runId: id } })).retryRun.id),
    edit: async ({ id }) => {
      const [{ run }, { stringify }] = await Promise.all([
        this.client.request(PlanSourcesDocument, { id }),
        import('yaml'),
      ]);
      this.editedVersion.set(run?.plans.at(-1)?.version);
      // YAML, so that a file's content stands on lines of its own.
      this.draft.set(stringify(run?.plans.at(-1)?.document, { lineWidth: 0, blockQuote: 'literal' }));
    },
  };

  /** The text of the plan that is being edited. */
  readonly draft = draft<string | undefined>(() => `plan.${this.runId()}`, undefined);

  private readonly editedVersion = draft<number | undefined>(
    () => `plan-version.${this.run()?.id ?? ''}`,
    undefined,
  );

  readonly perform = command(async (action: RunAction) => {
    const run = this.run();
    if (run) await this.actions[action](run);
  });

  readonly submitDraft = command(async (intent: 'save' | 'execute') => {
    const run = this.run();
    const plan = this.draft();
    if (!run) return;
    if (intent === 'execute') return this.execute(run, plan);
    await this.client.request(EditPlanDocument, {
      input: { runId: run.id, plan, version: this.editedVersion() },
    });
    this.discardDraft();
    await this.open(run.id);
  });

  discardDraft(): void {
    this.draft.set(undefined);
    this.editedVersion.set(undefined);
    this.submitDraft.clearError();
  }

  private async execute(run: RunDetailsFragment, plan?: string): Promise<void> {
    // An edited plan goes along whole, so only a stored one can be another than was shown.
    const version = plan === undefined ? run.plans.at(-1)?.version : null;
    const input = { approval: run.approval, runId: run.id, plan, version };
    const { executeRun } = await this.client.request(ExecuteRunDocument, { input });
    if (plan !== undefined) this.discardDraft();
    await this.open(executeRun.id);
  }

  private async open(runId: string): Promise<void> {
    await this.router.navigate(['/runs', runId]);
  }
}
