import { Component, inject, signal } from '@angular/core';
import { FolderGit2, Plus } from 'lucide';
import { EmptyState } from '../../ui/empty-state';
import { Icon } from '../../ui/icon';
import { LoadStatus } from '../../ui/load-status';
import { OnlyFor } from '../../ui/only-for';
import { AddProjectDialog } from './add-project-dialog';
import { ProjectCard } from './project-card';
import { ProjectsFacade } from './projects.facade';

@Component({
  selector: 'cs-projects-page',
  imports: [AddProjectDialog, EmptyState, Icon, LoadStatus, OnlyFor, ProjectCard],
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
          <article csProjectCard [project]="project"></article>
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
    @if (adding()) {
      <cs-add-project-dialog (closed)="adding.set(false)" />
    }
  `,
  host: { class: 'page' },
})
export class ProjectsPage {
  protected readonly facade = inject(ProjectsFacade);
  protected readonly adding = signal(false);
  protected readonly icons = { FolderGit2, Plus };
}
