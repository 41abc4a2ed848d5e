import {
  Activity,
  Braces,
  Brain,
  FolderGit2,
  GitPullRequestArrow,
  type IconNode,
  Inbox,
  Layers,
  Lightbulb,
  Package,
  ReceiptText,
  Settings,
  Workflow,
} from 'lucide';

export interface Destination {
  path: string;
  label: string;
  icon: IconNode;
  keys?: string;
  /** The pages that it stands for, as tabs. */
  tabs?: readonly Destination[];
}

export const WORK_TABS: readonly Destination[] = [
  { path: '/sessions', label: 'Sessions', icon: GitPullRequestArrow, keys: 'g s' },
  { path: '/runs', label: 'Runs', icon: Workflow, keys: 'g r' },
  { path: '/packages', label: 'Packages', icon: Package, keys: 'g p' },
  { path: '/requirements', label: 'Requirements', icon: Lightbulb },
  { path: '/debt', label: 'Debt', icon: ReceiptText },
];

/** What is used all day, and then what is looked at now and again. */
export const NAVIGATION: readonly (readonly Destination[])[] = [
  [
    { path: '/', label: 'Inbox', icon: Inbox, keys: 'g i' },
    { path: '/sessions', label: 'Work', icon: Layers, tabs: WORK_TABS },
  ],
  [
    { path: '/projects', label: 'Projects', icon: FolderGit2 },
    { path: '/memory', label: 'Memory', icon: Brain },
    { path: '/monitor', label: 'Monitor', icon: Activity, keys: 'g m' },
    { path: '/settings', label: 'Settings', icon: Settings },
  ],
];

export const EXPLORER: Destination = { path: '/explorer', label: 'API explorer', icon: Braces };

export const DESTINATIONS = [...NAVIGATION.flat().flatMap((item) => item.tabs ?? [item]), EXPLORER];
