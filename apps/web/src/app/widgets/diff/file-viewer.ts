import { CdkFixedSizeVirtualScroll, CdkVirtualForOf, CdkVirtualScrollViewport } from '@angular/cdk/scrolling';
import { Component, computed, input, linkedSignal, output, resource, untracked } from '@angular/core';
import { Dialog } from '../../ui/dialog';
import { download } from '../../ui/download';
import { ErrorMessage } from '../../ui/error-message';
import { formatBytes } from '../../ui/format';
import { showInvisible } from '../../ui/invisible';
import { Loading } from '../../ui/loading';
import type { DiffFacade } from './diff.facade';
import { splitLines } from './model/diff-lines';
import type { FileView } from './model/file-view';

/** A whole file as it was at any checkpoint. */
@Component({
  selector: 'cs-file-viewer',
  imports: [
    CdkFixedSizeVirtualScroll,
    CdkVirtualForOf,
    CdkVirtualScrollViewport,
    Dialog,
    ErrorMessage,
    Loading,
  ],
  templateUrl: './file-viewer.html',
  styleUrl: './file-viewer.css',
})
export class FileViewer {
  readonly file = input.required<FileView>();
  readonly facade = input.required<DiffFacade>();
  readonly closed = output();

  protected readonly checkpointId = linkedSignal({
    source: this.file,
    computation: (file) => untracked(() => this.facade().checkpointFor(file)),
  });
  protected readonly content = resource({
    params: () => ({ file: this.file(), checkpointId: this.checkpointId() }),
    loader: async ({ params: { file, checkpointId } }) => {
      const { contents } = this.facade();
      const found = await contents.file(file.path, checkpointId);
      return found ?? (file.oldPath ? contents.file(file.oldPath, checkpointId) : null);
    },
  });
  protected readonly version = computed(() => {
    const content = this.content.hasValue() ? this.content.value() : null;
    return (
      content && {
        size: formatBytes(content.bytes.length),
        lines: content.text === null ? null : splitLines(showInvisible(content.text)),
      }
    );
  });

  protected download(): void {
    const bytes = this.content.value()?.bytes;
    if (!bytes) return;
    const url = URL.createObjectURL(new Blob([bytes], { type: 'application/octet-stream' }));
    download(url, this.file().path.split('/').at(-1) ?? '');
    URL.revokeObjectURL(url);
  }
}
