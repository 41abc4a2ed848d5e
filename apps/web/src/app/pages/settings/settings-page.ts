import { Component, computed, inject } from '@angular/core';
import { RouterLink, RouterLinkActive, RouterOutlet } from '@angular/router';
import { MeFacade } from '../../data/me.facade';
import { Icon } from '../../ui/icon';
import { Notice } from '../../ui/notice';
import { Sentence } from '../../ui/sentence';
import { SETTINGS_SECTIONS } from './settings-sections';
import { SettingsFacade } from './settings.facade';

@Component({
  selector: 'cs-settings-page',
  imports: [Icon, Notice, RouterLink, RouterLinkActive, RouterOutlet, Sentence],
  providers: [SettingsFacade],
  template: `
    <div class="page-header"><h1>Settings</h1></div>
    @if (facade.file()?.problem; as problem) {
      <cs-notice tone="danger">
        <strong>config.yml is not valid, so the last valid settings stay in force.</strong>&ngsp;<cs-sentence
          [text]="problem"
        />&ngsp;<a routerLink="file">Edit the file</a>
      </cs-notice>
    }
    <nav class="tabs" aria-label="Settings">
      @for (section of sections(); track section.path) {
        <a
          [routerLink]="section.path || '.'"
          routerLinkActive
          ariaCurrentWhenActive="page"
          [routerLinkActiveOptions]="{ paths: section.path ? 'subset' : 'exact', queryParams: 'ignored' }"
        >
          <cs-icon [icon]="section.icon" [size]="15" />{{ section.label }}
        </a>
      }
    </nav>
    <div><router-outlet /></div>
  `,
  host: { class: 'page' },
  styles: `
    :host {
      gap: var(--space-4);
    }
  `,
})
export class SettingsPage {
  protected readonly facade = inject(SettingsFacade);
  private readonly me = inject(MeFacade).me;
  protected readonly sections = computed(() =>
    SETTINGS_SECTIONS.filter(({ teamOnly }) => !teamOnly || this.me()?.isTeam),
  );
}
