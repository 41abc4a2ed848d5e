import type { Routes } from '@angular/router';
import { SessionPage } from './session-page';
import { SESSION_TABS } from './session-tabs';

export const sessionRoutes: Routes = [
  {
    path: '',
    component: SessionPage,
    children: SESSION_TABS.map(({ path, loadComponent }) => ({ path, loadComponent })),
  },
];
