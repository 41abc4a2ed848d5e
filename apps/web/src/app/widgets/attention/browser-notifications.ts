import { effect, inject, Injectable, signal } from '@angular/core';
import { Router } from '@angular/router';
import { liveQuery } from '../../data/live-query';
import { LatestNotificationsDocument, type LatestNotificationsQuery } from './shell.generated';

const STORAGE_KEY = 'countersign.notify';

type Latest = LatestNotificationsQuery['notifications']['nodes'];

/** Shows the server's notifications through the browser, while the page is not being looked at. */
@Injectable({ providedIn: 'root' })
export class BrowserNotifications {
  private readonly router = inject(Router);
  private readonly permission = signal('Notification' in window ? Notification.permission : 'denied');
  private readonly wanted = signal(localStorage.getItem(STORAGE_KEY) === 'on');
  private readonly query = liveQuery(
    LatestNotificationsDocument,
    () => (this.enabled() ? {} : undefined),
    () => [{ kind: 'notification' }],
  );
  private readonly shown = new Map<string, Notification>();
  /** Undefined until the first fetch, whose notifications are old news. */
  private known: Set<string> | undefined;

  constructor() {
    effect(() => this.show(this.query.data()?.notifications.nodes));
  }

  enabled(): boolean {
    return this.wanted() && this.permission() === 'granted';
  }

  blocked(): boolean {
    return this.permission() === 'denied';
  }

  async toggle(): Promise<void> {
    const wanted = !this.enabled();
    if (wanted) this.permission.set(await Notification.requestPermission());
    localStorage.setItem(STORAGE_KEY, wanted ? 'on' : 'off');
    this.wanted.set(wanted);
  }

  private show(latest: Latest | undefined): void {
    const fresh = latest?.filter(({ id }) => this.known?.has(id) === false) ?? [];
    this.known = latest && new Set(latest.map(({ id }) => id));
    for (const { id, kind, title, body, path, questionId } of fresh.reverse()) {
      // One tag for a question, so that several tabs show it once and its answer takes it away.
      const tag = questionId ?? id;
      this.shown.get(tag)?.close();
      if (kind === 'QUESTION_CLOSED' || document.hasFocus()) continue;
      const notification = new Notification(title, { body, tag });
      notification.onclose = () => this.shown.delete(tag);
      notification.onclick = () => {
        window.focus();
        void this.router.navigateByUrl(path);
      };
      this.shown.set(tag, notification);
    }
  }
}
