import { inject } from '@angular/core';
import { Router } from '@angular/router';
import { MeFacade } from '../../../data/me.facade';
import { type Shortcut, Shortcuts } from '../../../ui/shortcuts';
import { SESSION_TABS } from '../session-tabs';
import { SessionFacade } from '../session.facade';
import type { ActionName } from './session-action';
import { SessionActionsFacade } from './session-actions.facade';

/** Both open a dialog, so a stray key decides nothing. */
const KEYS: Partial<Record<ActionName, string>> = { approveAndLand: 'a', requestChanges: 'r' };

/** Offers the page's buttons, its menu and its tabs. Call this in the session page's injection context. */
export function offerSessionShortcuts(): void {
  const [facade, actions, router] = [inject(SessionFacade), inject(SessionActionsFacade), inject(Router)];
  const account = inject(MeFacade);
  inject(Shortcuts).offer('This session', (): Shortcut[] => {
    const session = facade.session();
    if (!session) return [];
    const { primary, secondary } = session.gate ?? {};
    const buttons = [primary, secondary, ...session.menu.filter(({ name }) => name !== primary?.name)];
    return [
      ...(account.lacks('APPROVER') ? [] : buttons)
        .filter((action) => action !== undefined)
        .map(({ name, label, icon }) => ({
          label,
          icon,
          keys: KEYS[name],
          run: () => actions.begin(name, session, { confirm: true }),
        })),
      ...SESSION_TABS.map(({ path, label, icon }) => ({
        label: `${label} tab`,
        icon,
        keys: path === 'diff' ? 'd' : undefined,
        run: () => router.navigateByUrl(`/sessions/${session.id}${path && '/'}${path}`),
      })),
    ];
  });
}
