import { Component, inject, signal } from '@angular/core';
import { CircleStop, Play, SendHorizontal } from 'lucide';
import { draftFiles } from '../../data/draft-files';
import { draft } from '../../data/drafts';
import { ErrorMessage } from '../../ui/error-message';
import { Field } from '../../ui/field';
import { Icon } from '../../ui/icon';
import { Notice } from '../../ui/notice';
import { Sentence } from '../../ui/sentence';
import { AgentChooser, NO_CHOICE } from '../task/agent-chooser';
import { AttachmentPicker } from '../task/attachment-picker';
import { FollowUpFacade } from './follow-up.facade';

/** The text stays until the server has taken it. */
@Component({
  selector: 'cs-follow-up-box',
  imports: [AgentChooser, AttachmentPicker, ErrorMessage, Field, Icon, Notice, Sentence],
  providers: [FollowUpFacade],
  template: `
    <cs-error-message [error]="facade.state.error()" />
    @if (facade.view(); as view) {
      @if (view.refusal) {
        <cs-notice><cs-sentence [text]="view.refusal" /></cs-notice>
      }
      <label
        [csField]="view.runningTurnId ? 'Steer' : 'Follow up'"
        [hint]="
          view.runningTurnId
            ? 'The agent reads it before its next step.'
            : 'The checks run when the agent has replied.'
        "
      >
        <textarea
          #field
          class="input"
          rows="2"
          [placeholder]="'Message ' + (view.agent ?? 'the agent')"
          [value]="text()"
          (input)="text.set(field.value)"
          (keydown.control.enter)="submit()"
          (keydown.meta.enter)="submit()"
        ></textarea>
      </label>
      <cs-attachment-picker [field]="field" [(files)]="attachments" />
      @if (!view.runningTurnId) {
        <div class="choice">
          <cs-agent-chooser
            [usual]="'Go on with ' + (view.agent ?? 'the same')"
            [projectId]="view.projectId"
            [(choice)]="choice"
          />
        </div>
      }
      <cs-error-message [error]="facade.send.error() ?? facade.stop.error()" />
      <div class="form-actions">
        <button
          type="button"
          class="button primary"
          [disabled]="facade.send.pending() || !text().trim()"
          (click)="submit()"
        >
          <cs-icon [icon]="icons.SendHorizontal" />Send
        </button>
        @if (view.runningTurnId; as turnId) {
          <button
            type="button"
            class="button"
            [disabled]="facade.stop.pending()"
            (click)="facade.stop.run(turnId)"
          >
            <cs-icon [icon]="icons.CircleStop" />Stop
          </button>
        } @else if (view.canContinue) {
          <button
            type="button"
            class="button"
            [disabled]="facade.send.pending()"
            (click)="facade.send.run('Continue where you stopped.')"
          >
            <cs-icon [icon]="icons.Play" />Continue
          </button>
        }
      </div>
    }
  `,
  host: { class: 'stack' },
  styles: `
    :host {
      --gap: var(--space-2);
    }
    .choice {
      display: grid;
      grid-template-columns: repeat(auto-fill, minmax(min(190px, 45%), 1fr));
      gap: var(--space-3);
    }
  `,
})
export class FollowUpBox {
  protected readonly facade = inject(FollowUpFacade);
  protected readonly text = draft(() => `follow-up.${this.facade.id()}`, '');
  protected readonly attachments = draftFiles(() => `follow-up.${this.facade.id()}.files`);
  protected readonly choice = signal(NO_CHOICE);
  protected readonly icons = { CircleStop, Play, SendHorizontal };

  protected async submit(): Promise<void> {
    const sent = this.text();
    // A message that steers takes no choice of agent, so that waits for the next prompt.
    const isPrompt = !this.facade.view()?.runningTurnId;
    const extras = { ...(isPrompt && this.choice()), attachments: this.attachments() };
    if (!(await this.facade.send.run(sent.trim(), extras))) return;
    if (this.text() === sent) this.text.set('');
    this.attachments.update((files) => files.filter((file) => !extras.attachments.includes(file)));
    if (isPrompt) this.choice.set(NO_CHOICE);
  }
}
