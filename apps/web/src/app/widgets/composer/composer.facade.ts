import { computed, inject, Injectable, linkedSignal, signal } from '@angular/core';
import { Router } from '@angular/router';
import type { AddRequirementInput, StartRunInput } from '@countersign/api';
import { command } from '../../data/command';
import { draftFiles } from '../../data/draft-files';
import { draft } from '../../data/drafts';
import { GraphqlClient } from '../../data/graphql-client';
import { liveQuery, type LoadState } from '../../data/live-query';
import {
  AddRequirementDocument,
  AddRequirementFromIssueDocument,
  ComposerChoicesDocument,
  StartRunDocument,
  StartRunFromIssueDocument,
} from './composer.generated';

@Injectable()
export class ComposerFacade {
  private readonly client = inject(GraphqlClient);
  private readonly router = inject(Router);
  private readonly query = liveQuery(
    ComposerChoicesDocument,
    () => ({}),
    () => [{ kind: 'project' }, { kind: 'settings' }],
  );

  readonly state: LoadState = this.query;
  readonly projects = computed(() => this.query.data()?.projects);
  readonly agents = computed(() => {
    const settings = this.query.data()?.settings;
    return settings && [...settings.models, ...settings.agents].map(({ name }) => name);
  });

  readonly text = draft(() => 'composer.text', '');
  readonly attachments = draftFiles(() => 'composer.files');
  /** With an issue, the text is optional, and is added to the issue's. */
  readonly isFromIssue = signal(false);
  readonly issue = draft(() => 'composer.issue', '');
  private readonly chosenProject = draft(() => 'composer.project', '');
  /** The one that was chosen last, or else the first. */
  readonly projectId = linkedSignal(
    () => {
      const projects = this.projects() ?? [];
      return (
        (projects.find(({ id }) => id === this.chosenProject()) ?? projects[0])?.id ?? this.chosenProject()
      );
    },
    { set: (id) => this.chosenProject.set(id) },
  );

  readonly start = command(async (input: StartRunInput) => {
    const { startRun } = this.isFromIssue()
      ? await this.client.request(StartRunFromIssueDocument, { input, issue: this.issue().trim() })
      : await this.client.request(StartRunDocument, { input });
    await this.open('/runs', startRun.id);
  });

  readonly addRequirement = command(async (input: AddRequirementInput) => {
    const { addRequirement } = this.isFromIssue()
      ? await this.client.request(AddRequirementFromIssueDocument, { input, issue: this.issue().trim() })
      : await this.client.request(AddRequirementDocument, { input });
    await this.open('/requirements', addRequirement.id);
  });

  private async open(path: string, id: string): Promise<void> {
    this.text.set('');
    this.attachments.set([]);
    if (this.isFromIssue()) this.issue.set('');
    await this.router.navigate([path, id]);
  }
}
