import { Component, inject, signal } from '@angular/core';
import { FolderGit2, Plus } from 'lucide';
import { EmptyState } from '../../ui/empty-state';
import { Icon } from '../../ui/icon';
import { LoadStatus } from '../../ui/load-status';
import { OnlyFor } from '../../ui/only-for';
import { AddProjectDialog } from './add-project-dialog';
import { EditProjectDialog } from './edit-project-dialog';
import { ProjectCard } from './project-card';
import type { ProjectView } from './project-view';
import { ProjectsFacade } from './projects.facade';
import { RemoveProjectDialog } from './remove-project-dialog';

@Component({
  selector: 'cs-projects-page',
  imports: [
    AddProjectDialog,
    EditProjectDialog,
    EmptyState,
    Icon,
    LoadStatus,
    OnlyFor,
    ProjectCard,
    RemoveProjectDialog,
  ],
  providers: [ProjectsFacade],
  template: `
    <div class="page-header">
      <h1>Projects</h1>
      <cs-only-for least="ADMIN" to="add a project">
        <button type="button" class="button primary" (click)="adding.set(true)">
          <cs-icon [icon]="icons.Plus" />Add project
        </button>
      </cs-only-for>
    </div>
    <cs-load-status [state]="facade.state" />
    @if (facade.projects(); as projects) {
      <div class="stack">
        @for (project of projects; track project.id) {
          <article
            csProjectCard
            [project]="project"
            (edit)="editing.set(project)"
            (remove)="facade.removing.set(project)"
          ></article>
        } @empty {
          <cs-empty-state
            class="card"
            [icon]="icons.FolderGit2"
            heading="No projects yet"
            command="countersign"
          >
            A project is a git repository with a target branch. Add one here, or run this inside it.
          </cs-empty-state>
        }
      </div>
    }
    @if (editing(); as project) {
      <cs-edit-project-dialog [project]="project" (closed)="editing.set(undefined)" />
    }
    @if (facade.removing(); as project) {
      <cs-remove-project-dialog [project]="project" />
    }
    @if (adding()) {
      <cs-add-project-dialog (closed)="adding.set(false)" />
    }
  `,
  host: { class: 'page' },
})
export class ProjectsPage {
  protected readonly facade = inject(ProjectsFacade);
  protected readonly adding = signal(false);
  protected readonly editing = signal<ProjectView | undefined>(undefined);
  protected readonly icons = { FolderGit2, Plus };
}
