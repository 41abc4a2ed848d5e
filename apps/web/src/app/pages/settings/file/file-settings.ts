import { Component, inject } from '@angular/core';
import { ErrorMessage } from '../../../ui/error-message';
import { LoadStatus } from '../../../ui/load-status';
import { NewerText } from '../../../ui/newer-text';
import { OnlyFor } from '../../../ui/only-for';
import { SettingsFacade } from '../settings.facade';
import { FileFacade } from './file.facade';

@Component({
  selector: 'cs-file-settings',
  imports: [ErrorMessage, LoadStatus, NewerText, OnlyFor],
  providers: [FileFacade],
  template: `
    <cs-load-status [state]="settings.state" />
    @if (settings.file(); as file) {
      <p class="muted small">
        This is <code class="user-text">{{ file.path }}</code>. Only a valid text is saved. A masked secret
        that you leave as it is keeps its value.
      </p>
      <cs-only-for least="ADMIN" to="read or change it">
        <textarea
          #field
          class="input code"
          aria-label="config.yml"
          placeholder="# Empty, so every setting has its default."
          spellcheck="false"
          autocapitalize="off"
          [value]="facade.text()"
          (input)="facade.edit(field.value)"
        ></textarea>
        @if (facade.newerText(); as newer) {
          <cs-newer-text [text]="newer.text" (seen)="facade.replaceNewer()" />
        }
        <cs-error-message [error]="facade.save.error()" />
        <div class="form-actions">
          <button type="button" class="button" [disabled]="!facade.isEdited()" (click)="facade.discard()">
            Discard changes
          </button>
          <button
            type="button"
            class="button primary"
            [disabled]="!facade.isEdited() || facade.save.pending()"
            (click)="facade.save.run()"
          >
            Save
          </button>
        </div>
      </cs-only-for>
    }
  `,
  host: { class: 'stack' },
})
export class FileSettings {
  protected readonly settings = inject(SettingsFacade);
  protected readonly facade = inject(FileFacade);
}
