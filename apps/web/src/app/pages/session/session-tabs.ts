import type { Route } from '@angular/router';
import {
  Bot,
  Brain,
  FileDiff,
  History,
  type IconNode,
  ListChecks,
  MonitorPlay,
  TextAlignStart,
} from 'lucide';

interface SessionTab {
  path: string;
  label: string;
  icon: IconNode;
  /** The component may declare a `sessionId` input. */
  loadComponent: Route['loadComponent'];
}

export const SESSION_TABS: readonly SessionTab[] = [
  {
    path: '',
    label: 'Overview',
    icon: TextAlignStart,
    loadComponent: async () => (await import('./overview/session-overview')).SessionOverview,
  },
  {
    path: 'diff',
    label: 'Diff',
    icon: FileDiff,
    loadComponent: async () => (await import('../../widgets/diff/session-diff')).SessionDiff,
  },
  {
    path: 'validations',
    label: 'Validations',
    icon: ListChecks,
    loadComponent: async () =>
      (await import('../../widgets/validations/session-validations')).SessionValidations,
  },
  {
    path: 'preview',
    label: 'Preview',
    icon: MonitorPlay,
    loadComponent: async () => (await import('./preview/session-preview')).SessionPreview,
  },
  {
    path: 'agent',
    label: 'Agent',
    icon: Bot,
    loadComponent: async () => (await import('../../widgets/transcript/session-agent')).SessionAgent,
  },
  {
    path: 'memory',
    label: 'Memory',
    icon: Brain,
    loadComponent: async () => (await import('./memories/session-memories')).SessionMemories,
  },
  {
    path: 'timeline',
    label: 'Timeline',
    icon: History,
    loadComponent: async () => (await import('./timeline/session-timeline')).SessionTimeline,
  },
];
