import { afterNextRender, Directive, ElementRef, inject, input, signal } from '@angular/core';
import { Drafts } from '../data/drafts';

type TextField = HTMLInputElement | HTMLTextAreaElement;
type Typed = Record<string, string>;

const KEPT = ':is(textarea, input:not([type]), input[type=text]):not([readonly], [data-no-draft])';

/**
 * Keeps what is typed into a form's text fields, however they are bound, and types it in again when the same form
 * is next shown. That is one on the same page, with the same name, whose fields began with the same text: an edit of
 * one thing never turns up in the form for another.
 */
@Directive({
  selector: 'form[csFormDraft]',
  exportAs: 'csFormDraft',
  host: { '(input)': 'keep($event.target)' },
})
export class FormDraft {
  readonly name = input.required<string>({ alias: 'csFormDraft' });
  /** Give the subject's id where the form is offered on several pages. */
  readonly draftScope = input<string>();

  private readonly form = inject<ElementRef<HTMLFormElement>>(ElementRef).nativeElement;
  private readonly drafts = inject(Drafts);
  private readonly wasRestored = signal(false);
  private began: Typed = {};
  private key = '';

  readonly restored = this.wasRestored.asReadonly();

  constructor() {
    // `ngModel` fills its field a microtask after it is rendered.
    afterNextRender(() => queueMicrotask(() => this.restore()));
  }

  /** Call it once the server has taken the text. */
  forget(): void {
    this.drafts.set(this.key, undefined);
    this.wasRestored.set(false);
  }

  discard(): void {
    this.type(this.began);
    this.forget();
  }

  protected keep(target: EventTarget | null): void {
    const field = this.fields().find((one) => one === target);
    if (!field) return;
    const typed = Object.entries({ ...this.typed(), [labelOf(field)]: field.value }).filter(
      ([label, text]) => text !== (this.began[label] ?? ''),
    );
    this.drafts.set(this.key, typed.length > 0 ? Object.fromEntries(typed) : undefined);
  }

  private restore(): void {
    this.began = Object.fromEntries(this.fields().map((field) => [labelOf(field), field.value]));
    this.key = JSON.stringify([
      this.draftScope() ?? location.pathname,
      this.name(),
      Object.values(this.began),
    ]);
    const typed = this.typed();
    this.wasRestored.set(typed !== undefined);
    this.type(typed ?? {});
  }

  private type(texts: Typed): void {
    for (const field of this.fields()) {
      const text = texts[labelOf(field)];
      if (text === undefined) continue;
      field.value = text;
      field.dispatchEvent(new Event('input'));
    }
  }

  private typed(): Typed | undefined {
    return this.drafts.get(this.key) as Typed | undefined;
  }

  private fields(): TextField[] {
    return [...this.form.querySelectorAll<TextField>(KEPT)];
  }
}

function labelOf(field: TextField): string {
  return field.ariaLabel ?? field.labels?.[0]?.firstChild?.textContent ?? field.name;
}
