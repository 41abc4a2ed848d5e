import { inject } from '@angular/core';
import { Router } from '@angular/router';
import { Download, SquareCode } from 'lucide';
import { MeFacade } from '../../../data/me.facade';
import { download } from '../../../ui/download';
import { Editors } from '../../../ui/editors';
import { type Shortcut, Shortcuts } from '../../../ui/shortcuts';
import { SESSION_TABS } from '../session-tabs';
import { SessionFacade } from '../session.facade';
import { type ActionName, isLink } from './session-action';
import { SessionActionsFacade } from './session-actions.facade';

/** Both open a dialog, so a stray key decides nothing. */
const KEYS: Partial<Record<ActionName, string>> = { approveAndLand: 'a', requestChanges: 'r' };

/** Offers the page's buttons, its menu and its tabs. Call this in the session page's injection context. */
export function offerSessionShortcuts(): void {
  const [facade, actions, router] = [inject(SessionFacade), inject(SessionActionsFacade), inject(Router)];
  const [account, editors] = [inject(MeFacade), inject(Editors)];
  inject(Shortcuts).offer('This session', (): Shortcut[] => {
    const session = facade.session();
    if (!session) return [];
    const { primary, secondary, blockers = [] } = session.gate ?? {};
    const all = [primary, secondary, ...blockers.flatMap((blocker) => blocker.actions), ...session.menu];
    const buttons = new Map(
      all.flatMap((action) => (action && !isLink(action.name) ? [[action.name, action]] : [])),
    );
    const { workspaceRoot: root } = session;
    return [
      ...(account.lacks('APPROVER') ? [] : [...buttons.values()]).map(({ name, label, icon }) => ({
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
      ...(root
        ? [
            {
              label: `Open the workspace in ${editors.chosen()}`,
              icon: SquareCode,
              run: () => location.assign(editors.link(root)),
            },
          ]
        : []),
      {
        label: 'Download patch',
        icon: Download,
        run: () => download(session.patchUrl, `${session.shortId}.patch`),
      },
    ];
  });
}
