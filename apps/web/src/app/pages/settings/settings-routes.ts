import type { Routes } from '@angular/router';
import { SettingsPage } from './settings-page';
import { SETTINGS_SECTIONS } from './settings-sections';

export const settingsRoutes: Routes = [
  {
    path: '',
    component: SettingsPage,
    children: SETTINGS_SECTIONS.map(({ path, loadComponent }) => ({ path, loadComponent })),
  },
];
