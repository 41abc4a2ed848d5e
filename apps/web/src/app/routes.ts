import type { Routes } from '@angular/router';

export const routes: Routes = [
  {
    path: '',
    title: 'Inbox',
    loadComponent: async () => (await import('./pages/inbox/inbox-page')).InboxPage,
  },
  {
    path: '',
    loadComponent: async () => (await import('./pages/shell/work-page')).WorkPage,
    children: [
      {
        path: 'sessions',
        title: 'Sessions',
        loadComponent: async () => (await import('./pages/sessions/sessions-page')).SessionsPage,
      },
      {
        path: 'runs',
        title: 'Runs',
        loadComponent: async () => (await import('./pages/runs/runs-page')).RunsPage,
      },
      {
        path: 'packages',
        title: 'Packages',
        loadComponent: async () => (await import('./pages/packages/packages-page')).PackagesPage,
      },
      {
        path: 'requirements',
        title: 'Requirements',
        loadComponent: async () => (await import('./pages/requirements/requirements-page')).RequirementsPage,
      },
      {
        path: 'debt',
        title: 'Debt',
        loadComponent: async () => (await import('./pages/debt/debt-page')).DebtPage,
      },
    ],
  },
  {
    path: 'runs/:runId',
    title: 'Run',
    loadComponent: async () => (await import('./pages/runs/run/run-page')).RunPage,
  },
  {
    path: 'sessions/:sessionId',
    title: 'Session',
    loadChildren: async () => (await import('./pages/session/session-routes')).sessionRoutes,
  },
  {
    path: 'requirements/:requirementId',
    title: 'Requirement',
    loadComponent: async () =>
      (await import('./pages/requirements/requirement/requirement-page')).RequirementPage,
  },
  {
    path: 'packages/:packageId',
    title: 'Package',
    loadComponent: async () => (await import('./pages/packages/package/package-page')).PackagePage,
  },
  {
    path: 'packages/:packageId/chunks/:chunkKey',
    title: 'Chunk',
    loadComponent: async () => (await import('./pages/packages/chunk/chunk-page')).ChunkPage,
  },
  {
    path: 'memory',
    title: 'Memory',
    loadComponent: async () => (await import('./pages/memory/memory-page')).MemoryPage,
  },
  {
    path: 'projects',
    title: 'Projects',
    loadComponent: async () => (await import('./pages/projects/projects-page')).ProjectsPage,
  },
  {
    path: 'projects/:projectId/why',
    title: 'Why',
    loadComponent: async () => (await import('./pages/why/why-page')).WhyPage,
  },
  {
    path: 'monitor',
    title: 'Monitor',
    loadComponent: async () => (await import('./pages/monitor/monitor-page')).MonitorPage,
  },
  {
    path: 'explorer',
    title: 'API explorer',
    loadComponent: async () => (await import('./pages/explorer/explorer-page')).ExplorerPage,
  },
  {
    path: 'settings',
    title: 'Settings',
    loadChildren: async () => (await import('./pages/settings/settings-routes')).settingsRoutes,
  },
  // The shell shows it, outside its frame.
  { path: 'invitation', title: 'Invitation', children: [] },
  {
    path: '**',
    title: 'Not found',
    loadComponent: async () => (await import('./pages/shell/not-found-page')).NotFoundPage,
  },
];
