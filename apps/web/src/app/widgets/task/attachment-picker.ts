import { Component, effect, input, model, signal } from '@angular/core';
import type { AttachmentInput } from '@countersign/api';
import { Paperclip, X } from 'lucide';
import { formatBytes } from '../../ui/format';
import { Icon } from '../../ui/icon';
import { Notice } from '../../ui/notice';

/** The server's limit for all files together. Beyond it, a file is not even read. */
const LARGEST_BYTES = 20 * 1024 ** 2;

/** Files for an agent: picked, or pasted or dropped into `field`. */
@Component({
  selector: 'cs-attachment-picker',
  imports: [Icon, Notice],
  template: `
    <div class="cluster">
      <button type="button" class="button small" (click)="picker.click()">
        <cs-icon [icon]="icons.Paperclip" [size]="14" />Attach files
      </button>
      <input #picker type="file" multiple hidden (change)="add(picker.files); picker.value = ''" />
      @for (file of files(); track file) {
        <button type="button" class="button small" (click)="remove(file)">
          <span class="visually-hidden">Remove</span>
          <span class="truncate">{{ file.name }}</span>
          <span class="muted">{{ sizeOf(file) }}</span>
          <cs-icon [icon]="icons.X" [size]="13" />
        </button>
      } @empty {
        <span class="muted small">Or paste an image into the text.</span>
      }
    </div>
    @if (problem(); as problem) {
      <cs-notice tone="danger">{{ problem }}</cs-notice>
    }
  `,
  host: { class: 'stack' },
  styles: `
    .truncate {
      max-width: 180px;
    }
  `,
})
export class AttachmentPicker {
  readonly files = model.required<AttachmentInput[]>();
  readonly field = input.required<HTMLElement>();
  protected readonly problem = signal('');
  protected readonly icons = { Paperclip, X };

  constructor() {
    effect((onCleanup) => {
      const listening = new AbortController();
      const take = (event: Event, data: DataTransfer | null): void => {
        // A spreadsheet's cells come both as text and as a picture of it.
        if (!data?.files.length || data.getData('text/html').includes('<table')) return;
        event.preventDefault();
        void this.add(data.files);
      };
      const { signal: until } = listening;
      this.field().addEventListener('paste', (event) => take(event, event.clipboardData), { signal: until });
      this.field().addEventListener('drop', (event) => take(event, event.dataTransfer), { signal: until });
      onCleanup(() => listening.abort());
    });
  }

  protected async add(picked: FileList | null): Promise<void> {
    this.problem.set('');
    for (const file of Array.from(picked ?? [])) {
      const content = file.size > LARGEST_BYTES ? null : await base64Of(file);
      if (content !== null) this.files.update((files) => [...files, { name: file.name, content }]);
      else
        this.problem.set(
          `${file.name} was left out. Choose a file of at most ${formatBytes(LARGEST_BYTES)}.`,
        );
    }
  }

  protected remove(file: AttachmentInput): void {
    this.files.update((files) => files.filter((one) => one !== file));
  }

  protected sizeOf({ content }: AttachmentInput): string {
    return formatBytes(Math.floor((content.replace(/=+$/, '').length * 3) / 4));
  }
}

/** Null when it cannot be read, as a folder cannot. */
function base64Of(file: File): Promise<string | null> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () =>
      resolve(typeof reader.result === 'string' ? (reader.result.split(',')[1] ?? '') : null);
    reader.readAsDataURL(file);
  });
}
