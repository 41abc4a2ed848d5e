import { NgTemplateOutlet } from '@angular/common';
import {
  Component,
  contentChild,
  effect,
  ElementRef,
  inject,
  Injectable,
  input,
  linkedSignal,
  signal,
  TemplateRef,
} from '@angular/core';

/** One observer serves every block: a diff can have thousands. */
@Injectable({ providedIn: 'root' })
class NearViewport {
  private readonly listeners = new Map<Element, (entry: IntersectionObserverEntry) => void>();
  private readonly observer = new IntersectionObserver(
    (entries) => entries.forEach((entry) => this.listeners.get(entry.target)?.(entry)),
    // The second is for a block in a pane that scrolls by itself.
    { rootMargin: '1200px 0px', scrollMargin: '1200px 0px' },
  );

  observe(element: Element, listener: (entry: IntersectionObserverEntry) => void): () => void {
    this.listeners.set(element, listener);
    this.observer.observe(element);
    return () => {
      this.observer.unobserve(element);
      this.listeners.delete(element);
    };
  }
}

/** Renders its template only near the viewport, and holds its place elsewhere. Its content may be of any height. */
@Component({
  selector: 'cs-lazy-block',
  imports: [NgTemplateOutlet],
  template: `
    @if (rendered()) {
      <ng-container [ngTemplateOutlet]="content()" />
    } @else {
      <div [style.height.px]="measuredHeight() ?? estimatedHeight()"></div>
    }
  `,
  styles: `
    :host {
      display: block;
    }
    div {
      overflow-anchor: none;
    }
  `,
})
export class LazyBlock {
  readonly estimatedHeight = input.required<number>();
  /** Once rendered it stays, and so keeps its state. */
  readonly keep = input(false);
  /** Renders it wherever it is. */
  readonly eager = input(false);

  protected readonly content = contentChild.required(TemplateRef);
  protected readonly rendered = linkedSignal<boolean, boolean>({
    source: this.eager,
    computation: (eager, previous) => eager || (previous?.value ?? false),
  });
  protected readonly measuredHeight = signal<number | undefined>(undefined);

  constructor() {
    const host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
    const nearViewport = inject(NearViewport);
    // Observing anew reports at once, so a block that stops being eager while it is far away is dropped.
    effect((onCleanup) => {
      if (this.eager()) return;
      const stop = nearViewport.observe(host, ({ isIntersecting, boundingClientRect }) => {
        if (this.rendered() && this.keep()) return;
        if (this.rendered()) this.measuredHeight.set(boundingClientRect.height);
        this.rendered.set(isIntersecting);
      });
      onCleanup(stop);
    });
  }
}
