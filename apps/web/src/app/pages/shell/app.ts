import { Component, inject } from '@angular/core';
import { toSignal } from '@angular/core/rxjs-interop';
import { NavigationError, Router, RouterLink, RouterOutlet } from '@angular/router';
import { map } from 'rxjs';
import { ConfirmationOutlet } from '../../ui/confirmation-outlet';
import { FocusKeeper } from '../../ui/focus-keeper';
import { NotLoaded } from '../../ui/not-loaded';
import { Notice } from '../../ui/notice';
import { ToastOutlet } from '../../ui/toast-outlet';
import { BrowserNotifications } from '../../widgets/attention/browser-notifications';
import { ShellFacade } from '../../widgets/attention/shell.facade';
import { InvitationPage } from './account/invitation-page';
import { SignInPage } from './account/sign-in-page';
import { ViewerNotice } from './account/viewer-notice';
import { OfflineBanner } from './offline-banner';
import { PaletteOutlet } from './palette/palette-outlet';
import { Sidebar } from './sidebar';

@Component({
  selector: 'cs-app',
  imports: [
    ConfirmationOutlet,
    FocusKeeper,
    InvitationPage,
    NotLoaded,
    Notice,
    OfflineBanner,
    PaletteOutlet,
    RouterLink,
    RouterOutlet,
    Sidebar,
    SignInPage,
    ToastOutlet,
    ViewerNotice,
  ],
  template: `
    @if (isInvitation) {
      @defer (on immediate) {
        <cs-invitation-page />
      } @error {
        <cs-not-loaded />
      }
    } @else if (shell.signedOut()) {
      @defer (on immediate) {
        <cs-sign-in-page />
      } @error {
        <cs-not-loaded />
      }
    } @else {
      <div class="frame">
        <button type="button" class="button skip" (click)="main.focus()">Skip to content</button>
        <header csSidebar [waitingQuestions]="shell.waitingQuestions()"></header>
        <main #main csFocusKeeper tabindex="-1">
          <div role="status">
            @if (shell.offline()) {
              <cs-offline-banner />
            }
            @if (navigationFailed()) {
              <cs-not-loaded />
            }
            @if (shell.paused()) {
              <cs-notice tone="warning">
                <strong>Everything is paused.</strong> No turn, step, validation or landing starts until you
                <a routerLink="/monitor">resume</a>.
              </cs-notice>
            }
            <cs-viewer-notice />
          </div>
          <router-outlet (activate)="enterPage(main)" />
        </main>
      </div>
      <cs-palette-outlet />
      <cs-confirmation-outlet />
    }
    <cs-toast-outlet />
  `,
  styles: `
    .frame {
      display: grid;
      grid-template-columns: 208px minmax(0, 1fr);
    }
    main {
      padding: var(--space-5) var(--space-6) 64px;
      outline: none;
    }
    cs-notice,
    cs-not-loaded {
      margin-bottom: var(--space-4);
    }
    .skip {
      position: fixed;
      inset: var(--space-2) auto auto var(--space-2);
      z-index: 30;
    }
    .skip:not(:focus) {
      translate: 0 -200%;
    }
    @media (width < 860px) {
      .frame {
        display: block;
      }
      main {
        padding: var(--space-4) var(--space-3) 64px;
      }
    }
  `,
})
export class App {
  protected readonly shell = inject(ShellFacade);
  protected readonly isInvitation = location.pathname === '/invitation';
  private readonly router = inject(Router);
  protected readonly navigationFailed = toSignal(
    this.router.events.pipe(map((event) => event instanceof NavigationError)),
  );

  constructor() {
    inject(BrowserNotifications);
  }

  /** Keyboards and screen readers start at the new page, not at the link that led to it. */
  protected enterPage(main: HTMLElement): void {
    if (this.router.navigated) main.focus();
  }
}
