import { DestroyRef, Directive, ElementRef, inject, signal } from '@angular/core';

/** How far below its resting place a file's top may be and still count as the one being read. */
const READING_MARGIN = 24;

/** Goes on the list of files, whose children carry `data-path`. It knows which is being read, and goes to any. */
@Directive({
  selector: '[csFileScroller]',
  exportAs: 'csFileScroller',
  host: {
    '(window:scroll)': 'onScroll()',
    '(window:pointerdown)': 'release()',
  },
})
export class FileScroller {
  private readonly list = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
  private readonly reading = signal<string | undefined>(undefined);
  readonly currentPath = this.reading.asReadonly();

  /** Placeholders around a file turn into lines after a jump, so it is held in place until the user moves. */
  private held: HTMLElement | undefined;
  private lastPosition = 0;

  constructor() {
    const observer = new ResizeObserver(() => this.align());
    observer.observe(this.list);
    inject(DestroyRef).onDestroy(() => observer.disconnect());
  }

  goTo(path: string): void {
    this.held = this.find(path);
    if (!this.held) return;
    this.reading.set(path);
    this.align();
    this.held.focus({ preventScroll: true });
  }

  /** Collapsing a file from its sticky header would otherwise leave the reader somewhere further down. */
  returnToTopOf(path: string): void {
    const file = this.find(path);
    if (file && file.getBoundingClientRect().top < restingTop(file)) this.goTo(path);
  }

  /** Keeps the held file in place, or its linked line once that is drawn. */
  align(): void {
    const line = this.held?.querySelector('.linked');
    if (line) line.scrollIntoView({ block: 'center' });
    else this.held?.scrollIntoView();
    this.lastPosition = window.scrollY;
  }

  protected release(): void {
    this.held = undefined;
  }

  protected onScroll(): void {
    if (this.held && Math.abs(window.scrollY - this.lastPosition) < 1) return;
    this.release();
    const files = this.files();
    const line = files[0] ? restingTop(files[0]) + READING_MARGIN : 0;
    this.reading.set(files.find((file) => file.getBoundingClientRect().bottom > line)?.dataset['path']);
  }

  private find(path: string): HTMLElement | undefined {
    return this.files().find((file) => file.dataset['path'] === path);
  }

  private files(): HTMLElement[] {
    return [...this.list.querySelectorAll<HTMLElement>(':scope > [data-path]')];
  }
}

function restingTop(file: HTMLElement): number {
  return Number.parseFloat(getComputedStyle(file).scrollMarginTop);
}
