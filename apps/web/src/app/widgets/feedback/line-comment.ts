import { Component, computed, inject, input } from '@angular/core';
import { command } from '../../data/command';
import { MeFacade } from '../../data/me.facade';
import { Confirmations } from '../../ui/confirmations';
import { Editors } from '../../ui/editors';
import { ErrorMessage } from '../../ui/error-message';
import { RelativeTime } from '../../ui/relative-time';
import { CommentDrafts } from './comment-drafts';
import { CommentEditor } from './comment-editor';
import type { CommentView } from './comment-view';

@Component({
  selector: 'cs-line-comment',
  imports: [CommentEditor, ErrorMessage, RelativeTime],
  template: `
    @let saved = comment().saved;
    <div class="cluster small">
      @if (saved) {
        <strong>{{ saved.author }}</strong>
        <cs-relative-time class="muted" [time]="saved.createdAt" />
      }
      <span class="muted">{{ place() }}</span>
      @if (saved) {
        <span class="count">{{ saved.isSent ? 'Sent' : 'Pending' }}</span>
        @if (saved.outdated) {
          <span class="count">Outdated</span>
        }
        @if (!saved.isSent && !draft() && !account.lacks('APPROVER')) {
          <span class="actions">
            <button type="button" class="button quiet small" (click)="drafts.open(comment())">Edit</button>
            <button
              type="button"
              class="button quiet small"
              [disabled]="remove.pending()"
              (click)="remove.run()"
            >
              Delete
            </button>
          </span>
        }
      }
    </div>
    @if (detached()) {
      <blockquote class="mono muted" [textContent]="comment().lineText"></blockquote>
    }
    @if (draft(); as draft) {
      <cs-comment-editor [draft]="draft">
        @if (editorLink(); as link) {
          <a class="button quiet small to-editor" [href]="link">Open in {{ editors.chosen() }}</a>
        }
      </cs-comment-editor>
    } @else {
      <p class="user-text" [textContent]="saved?.body"></p>
    }
    <cs-error-message [error]="remove.error()" />
  `,
  host: { class: 'card', role: 'article', '[attr.aria-label]': '"Comment on " + place()' },
  styles: `
    :host {
      display: grid;
      grid-template-columns: minmax(0, 1fr);
      gap: 6px;
      max-width: 760px;
      padding: var(--space-2) var(--space-3);
      font-size: var(--text-sm);
      overflow-wrap: anywhere;
    }
    .to-editor {
      margin-right: auto;
    }
    .actions {
      margin-left: auto;
    }
    p,
    blockquote {
      margin: 0;
      white-space: pre-wrap;
    }
    blockquote {
      padding-left: var(--space-2);
      border-left: 2px solid var(--border-strong);
    }
  `,
})
export class LineComment {
  readonly comment = input.required<CommentView>();
  /** Shown away from its line, so it names the file and quotes the line. */
  readonly detached = input(false);
  readonly editorLink = input<string>();

  protected readonly account = inject(MeFacade);
  protected readonly editors = inject(Editors);
  private readonly confirmations = inject(Confirmations);
  protected readonly drafts = inject(CommentDrafts);
  protected readonly draft = computed(() => this.drafts.find(this.comment().key));
  protected readonly remove = command(async () => {
    const comment = this.comment();
    const agreed = await this.confirmations.ask({
      heading: 'Delete this comment',
      subject: comment.saved?.body ?? '',
      consequence: 'It cannot be brought back.',
      confirmLabel: 'Delete',
    });
    if (agreed) await this.drafts.delete(comment);
  });
  protected readonly place = computed(() => {
    const { side, line, path } = this.comment();
    return `${side === 'OLD' ? 'old line' : 'line'} ${line}${this.detached() ? ` of ${path}` : ''}`;
  });
}
