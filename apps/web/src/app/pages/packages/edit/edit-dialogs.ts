import { Component, inject } from '@angular/core';
import { ErrorMessage } from '../../../ui/error-message';
import { Field } from '../../../ui/field';
import { FormDialog } from '../../../ui/form-dialog';
import { NewerText } from '../../../ui/newer-text';
import { ChunkDialog } from './chunk-dialog';
import { PackageEditsFacade } from './package-edits.facade';
import { SettingsDialog } from './settings-dialog';

/** Shows the dialog for the edit that has begun, or why it could not. */
@Component({
  selector: 'cs-edit-dialogs',
  imports: [ChunkDialog, ErrorMessage, Field, FormDialog, NewerText, SettingsDialog],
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
            [subject]="edit.definition.title"
            [action]="saveTyped"
            (closed)="edits.end()"
          >
            @let typed = edits.typed();
            @if (typed && typed.version !== edit.version) {
              <cs-newer-text
                [text]="edit.text"
                (seen)="edits.typed.set({ text: typed.text, version: edit.version })"
              />
            }
            <label csField="The package, as YAML" hint="Chunks that have begun must stay as they are.">
              <textarea
                class="input code"
                required
                spellcheck="false"
                autocapitalize="off"
                data-no-draft
                #field
                [value]="(typed ?? edit).text"
                (input)="edits.typed.set({ text: field.value, version: (typed ?? edit).version })"
              ></textarea>
            </label>
            @if (typed) {
              <div>
                <button type="button" class="button small" (click)="edits.typed.set(undefined)">
                  Discard changes
                </button>
              </div>
            }
          </cs-form-dialog>
        }
        @case ('removal') {
          @if (edit.key; as key) {
            <cs-form-dialog
              heading="Remove this chunk?"
              [subject]="key"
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
  protected readonly saveTyped = (): Promise<void> => this.edits.saveTyped();

  protected remove(key: string): () => Promise<void> {
    return () => this.edits.removeChunk(key);
  }
}
