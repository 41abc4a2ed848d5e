import {
  afterRenderEffect,
  Component,
  computed,
  type ElementRef,
  input,
  linkedSignal,
  signal,
  viewChild,
} from '@angular/core';
import { contentHeight, LINE_HEIGHT, lineWindow, VIEWPORT_HEIGHT } from './line-window';
import { TerminalBuffer } from './terminal-buffer';

/** A command's output as a terminal would show it. Give it the whole text; only what was added is parsed. */
@Component({
  selector: 'cs-terminal-output',
  templateUrl: './terminal-output.html',
  styleUrl: './terminal-output.css',
  host: { '[style.--line-height.px]': 'lineHeight', '[style.--viewport-height.px]': 'viewportHeight' },
})
export class TerminalOutput {
  readonly text = input.required<string>();
  /** The accessible name, such as "Output of test". */
  readonly label = input('Output');

  protected readonly lineHeight = LINE_HEIGHT;
  protected readonly viewportHeight = VIEWPORT_HEIGHT;
  protected readonly following = signal(true);

  private readonly scroller = viewChild.required<ElementRef<HTMLElement>>('scroller');
  private readonly scrollTop = signal(0);
  private readonly parsed = linkedSignal<string, { buffer: TerminalBuffer }>({
    source: this.text,
    computation: (text, previous) => {
      const continued = previous && text.startsWith(previous.source) ? previous : undefined;
      const buffer = continued?.value.buffer ?? new TerminalBuffer();
      buffer.append(text.slice(continued?.source.length ?? 0));
      return { buffer };
    },
  });

  protected readonly height = computed(() => contentHeight(this.parsed().buffer.lineCount));
  protected readonly visible = computed(() => {
    const { buffer } = this.parsed();
    const { first, end, top } = lineWindow(buffer.lineCount, this.following() ? Infinity : this.scrollTop());
    const lines = Array.from({ length: end - first }, (_, offset) => ({
      index: first + offset,
      spans: buffer.line(first + offset),
    }));
    return { top, lines };
  });

  constructor() {
    afterRenderEffect(() => {
      this.height();
      if (!this.following()) return;
      const scroller = this.scroller().nativeElement;
      scroller.scrollTop = scroller.scrollHeight;
      this.scrollTop.set(scroller.scrollTop);
    });
  }

  protected onScroll(): void {
    const { scrollTop, scrollHeight, clientHeight } = this.scroller().nativeElement;
    // Output can grow between a scroll to the end and its event, so only a move upwards stops following.
    if (scrollHeight - clientHeight - scrollTop < 1) this.following.set(true);
    else if (scrollTop < this.scrollTop()) this.following.set(false);
    this.scrollTop.set(scrollTop);
  }

  protected jumpToEnd(): void {
    this.following.set(true);
    this.scroller().nativeElement.focus();
  }
}
