import { Component, inject, linkedSignal } from '@angular/core';
import { FormsModule } from '@angular/forms';
import { ErrorMessage } from '../../../ui/error-message';
import { Field } from '../../../ui/field';
import { FormDialog } from '../../../ui/form-dialog';
import { ChunkDialog } from './chunk-dialog';
import { PackageEditsFacade } from './package-edits.facade';
import { SettingsDialog } from './settings-dialog';

/** Shows the dialog for the edit that has begun, or why it could not. */
@Component({
  selector: 'cs-edit-dialogs',
  imports: [ChunkDialog, ErrorMessage, Field, FormDialog, FormsModule, SettingsDialog],
  template: `
    <cs-error-message [error]="edits.begin.error()" />
    @if (edits.edit(); as edit) {
      @switch (edit.kind) {
        @case ('settings') {
          <cs-settings-dialog [definition]="edit.definition" />
        }
        @case ('text') {
          <cs-form-dialog
            heading="Edit the package"
            submitLabel="Save"
            [action]="saveText(edit.version)"
            (closed)="edits.end()"
          >
            <label csField="The package, as YAML" hint="Chunks that have begun must stay as they are.">
              <textarea
                class="input code"
                required
                spellcheck="false"
                autocapitalize="off"
                [(ngModel)]="text"
              ></textarea>
            </label>
          </cs-form-dialog>
        }
        @case ('removal') {
          @if (edit.key; as key) {
            <cs-form-dialog
              heading="Remove this chunk?"
              submitLabel="Remove"
              emphasis="danger"
              [action]="remove(key)"
              (closed)="edits.end()"
            >
              <p>
                The chunks that depend on <code>{{ key }}</code> will no longer wait for it.
              </p>
            </cs-form-dialog>
          }
        }
        @default {
          <cs-chunk-dialog [edit]="edit" />
        }
      }
    }
  `,
  styles: `
    :host,
    cs-settings-dialog,
    cs-chunk-dialog {
      display: contents;
    }
  `,
})
export class EditDialogs {
  protected readonly edits = inject(PackageEditsFacade);
  protected readonly text = linkedSignal(() => this.edits.edit()?.text ?? '');

  protected saveText(version: number): () => Promise<void> {
    return () => this.edits.saveText(this.text(), version);
  }

  protected remove(key: string): () => Promise<void> {
    return () => this.edits.removeChunk(key);
  }
}
