import { effect, inject, Injectable, signal } from '@angular/core';
import { Title } from '@angular/platform-browser';
import { type RouterStateSnapshot, TitleStrategy } from '@angular/router';
import { ShellFacade } from './shell.facade';

/** Titles the browser tab, with the count of waiting questions in front. */
@Injectable({ providedIn: 'root' })
export class PageTitle extends TitleStrategy {
  private readonly route = signal<string | undefined>(undefined);
  private readonly subject = signal<string | undefined>(undefined);

  constructor() {
    super();
    const title = inject(Title);
    const { waitingQuestions } = inject(ShellFacade);
    effect(() => {
      const count = waitingQuestions() > 0 ? `(${waitingQuestions()}) ` : '';
      title.setTitle(count + [this.subject() ?? this.route(), 'Countersign'].filter(Boolean).join(' · '));
    });
  }

  override updateTitle(snapshot: RouterStateSnapshot): void {
    this.route.set(this.buildTitle(snapshot));
  }

  /** Puts the name of what a page shows in place of its route's title, while the calling page lives. */
  follow(subject: () => string | undefined): void {
    effect((onCleanup) => {
      this.subject.set(subject());
      onCleanup(() => this.subject.set(undefined));
    });
  }
}
