import { Component, computed, effect, model } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { RouterLink } from '@angular/router';
import { liveQuery } from '../data/live-query';
import { ProjectChoicesDocument } from '../data/project-choices.generated';
import { Field } from './field';
import { LoadStatus } from './load-status';
import { Notice } from './notice';

/** The project field of a form. It begins with the first project. */
@Component({
  selector: 'cs-project-picker',
  imports: [Field, FormsModule, LoadStatus, Notice, RouterLink],
  template: `
    @if (query.error()) {
      <cs-load-status [state]="query" />
    }
    @if (projects()?.length === 0) {
      <cs-notice tone="warning">This needs a project. <a routerLink="/projects">Add a project</a>.</cs-notice>
    }
    <label csField="Project">
      <select class="input" required [(ngModel)]="projectId">
        @for (project of projects(); track project.id) {
          <option [value]="project.id">{{ project.name }}</option>
        }
      </select>
    </label>
  `,
  host: { class: 'stack' },
})
export class ProjectPicker {
  readonly projectId = model.required<string>();
  protected readonly query = liveQuery(
    ProjectChoicesDocument,
    () => ({}),
    () => [{ kind: 'project' }],
  );
  protected readonly projects = computed(() => this.query.data()?.projects);

  constructor() {
    effect(() => {
      const first = this.projects()?.[0];
      if (first && this.projectId() === '') this.projectId.set(first.id);
    });
  }
}
