import { Component, input, output } from '@angular/core';
import { RouterLink } from '@angular/router';
import { GitBranch } from 'lucide';
import { Icon } from '../../ui/icon';
import { Notice } from '../../ui/notice';
import { OnlyFor } from '../../ui/only-for';
import { Sentence } from '../../ui/sentence';
import { LagNotice } from '../../widgets/target/lag-notice';
import type { ProjectView } from './project-view';

@Component({
  selector: 'article[csProjectCard]',
  imports: [Icon, LagNotice, Notice, OnlyFor, RouterLink, Sentence],
  template: `
    <div class="card-header">
      <div class="lead">
        <div class="cluster">
          <h2>{{ project().name }}</h2>
          <span class="branch muted mono"
            ><cs-icon [icon]="branchIcon" [size]="13" />{{ project().targetBranch }}</span
          >
        </div>
        <code class="muted user-text">{{ project().path }}</code>
      </div>
      <div class="cluster">
        <a class="button" [routerLink]="['/projects', project().id, 'why']">Trace a line</a>
        <a class="button" routerLink="/sessions" [queryParams]="{ project: project().id }">Sessions</a>
        <cs-only-for least="ADMIN">
          <button type="button" class="button" (click)="edit.emit()">Edit</button>
          <button type="button" class="button danger" (click)="remove.emit()">Remove</button>
        </cs-only-for>
      </div>
    </div>
    <div class="card-body stack">
      <cs-lag-notice [lag]="project().lag" />
      @if (project().error; as error) {
        <cs-notice tone="danger"><cs-sentence [text]="error" /></cs-notice>
      } @else {
        <p class="muted small">{{ project().rulesOrigin }}</p>
      }
      @if (project().commands.length > 0) {
        <dl>
          @for (entry of project().commands; track $index) {
            <dt class="small">{{ entry.name }}</dt>
            <dd class="mono user-text">{{ entry.command }}</dd>
          }
        </dl>
      }
      @if (project().notice; as notice) {
        <cs-notice tone="warning"><cs-sentence [text]="notice" /></cs-notice>
      } @else if (project().lacksChecks) {
        <cs-notice
          >This project has no checks. Run <code>countersign init</code> in it, name them in countersign.yml
          and commit the file.</cs-notice
        >
      }
    </div>
  `,
  host: { class: 'card', '[attr.aria-label]': 'project().name' },
  styles: `
    .branch {
      display: inline-flex;
      gap: var(--space-1);
    }
    dl {
      display: grid;
      grid-template-columns: minmax(64px, max-content) 1fr;
      align-items: baseline;
      gap: 6px var(--space-4);
    }
    dt {
      font-weight: 550;
    }
  `,
})
export class ProjectCard {
  readonly project = input.required<ProjectView>();
  readonly edit = output();
  readonly remove = output();
  protected readonly branchIcon = GitBranch;
}
