import { Component, inject } from '@angular/core';
import { RouterLink } from '@angular/router';
import { BookOpen } from 'lucide';
import { EmptyState } from '../../../ui/empty-state';
import { LoadStatus } from '../../../ui/load-status';
import { Notice } from '../../../ui/notice';
import { Sentence } from '../../../ui/sentence';
import { SkillsFacade } from './skills.facade';

@Component({
  selector: 'cs-skill-settings',
  imports: [EmptyState, LoadStatus, Notice, RouterLink, Sentence],
  providers: [SkillsFacade],
  template: `
    @if (facade.projects()?.length === 0) {
      <cs-empty-state class="card" [icon]="icon" heading="No projects yet">
        Skills are listed for a project. <a routerLink="/projects">Add one first</a>.
      </cs-empty-state>
    } @else if (facade.projects(); as projects) {
      <select #project class="input" aria-label="Project" (change)="facade.choose(project.value)">
        @for (choice of projects; track choice.id) {
          <option [value]="choice.id" [selected]="choice.id === facade.projectId()">{{ choice.name }}</option>
        }
      </select>
    }
    <cs-load-status [state]="facade.state()" />
    @for (problem of facade.problems(); track $index) {
      <cs-notice tone="warning"><cs-sentence [text]="problem" /></cs-notice>
    }
    @if (facade.skills(); as skills) {
      @if (skills.length > 0) {
        <ul class="card rows" aria-label="Skills">
          @for (skill of skills; track skill.name) {
            <li class="stack">
              <p>
                <strong>{{ skill.name }}</strong>&ngsp;<code class="muted user-text">{{
                  skill.location
                }}</code>
              </p>
              <p class="small user-text">{{ skill.description }}</p>
              <cs-sentence class="muted small" [text]="skill.judgedBy" />
              <details class="small">
                <summary class="muted">Instructions</summary>
                <pre class="user-text" [textContent]="skill.instructions"></pre>
              </details>
            </li>
          }
        </ul>
      } @else {
        <cs-empty-state class="card" [icon]="icon" heading="No skills">
          A skill is a folder with a SKILL.md that tells an agent how to do one kind of task. Commit one under
          <code>.agents/skills</code>, or put it under <code>skills</code> in the data folder.
        </cs-empty-state>
      }
    }
  `,
  host: { class: 'stack' },
  styles: `
    select {
      max-width: 240px;
    }
    li {
      --gap: 2px;
    }
    pre {
      padding-top: var(--space-2);
    }
  `,
})
export class SkillSettings {
  protected readonly facade = inject(SkillsFacade);
  protected readonly icon = BookOpen;
}
