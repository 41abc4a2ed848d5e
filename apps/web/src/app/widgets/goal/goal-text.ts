import { Component, computed, input } from '@angular/core';
import { Markdown } from '../../ui/markdown/markdown';

/** How the server words an issue as a goal: its title, where it is from, its text in a fence, and what was added. */
const ISSUE =
  /^(.*)\n\nThis is issue (\d+), (https?:\/\/\S+)\. The quoted text comes from the forge\. It says [a-z ,]+\.\n\n(`{3,})\n([^]*?)\n\4(?:\n\n([^]*))?$/;

/** What a person asked for, as they typed it. An issue is drawn as its forge draws it. */
@Component({
  selector: 'cs-goal-text',
  imports: [Markdown],
  template: `
    @if (issue(); as issue) {
      <p class="user-text">
        <a target="_blank" rel="noopener noreferrer" [href]="issue.url" [title]="issue.url"
          >Issue {{ issue.number }}</a
        >: {{ issue.title }}
      </p>
      @if (issue.body) {
        <blockquote><cs-markdown [text]="issue.body" /></blockquote>
      }
      @if (issue.addition) {
        <p class="user-text" [textContent]="issue.addition"></p>
      }
    } @else {
      <p class="user-text" [textContent]="text()"></p>
    }
  `,
  host: { class: 'stack' },
  styles: `
    :host {
      --gap: var(--space-2);
    }
    blockquote {
      margin: 0;
      padding-left: var(--space-3);
      border-left: 3px solid var(--border);
    }
  `,
})
export class GoalText {
  readonly text = input.required<string>();
  protected readonly issue = computed(() => {
    const [, heading, number, url, , quoted, addition] = ISSUE.exec(this.text().trim()) ?? [];
    if (quoted === undefined) return undefined;
    const [title = '', ...body] = quoted.split('\n\n');
    // Any other first line would be hidden.
    const isServers = heading === title || heading === `Issue ${number ?? ''}`;
    return isServers ? { number, url, title, body: body.join('\n\n'), addition } : undefined;
  });
}
