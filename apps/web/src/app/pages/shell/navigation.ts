import {
  Activity,
  Braces,
  Brain,
  FolderGit2,
  GitPullRequestArrow,
  type IconNode,
  Inbox,
  Lightbulb,
  Package,
  ReceiptText,
  Settings,
  Workflow,
} from 'lucide';

interface NavigationItem {
  path: string;
  label: string;
  icon: IconNode;
  keys?: string;
}

export const NAVIGATION: readonly NavigationItem[] = [
  { path: '/', label: 'Inbox', icon: Inbox, keys: 'g i' },
  { path: '/runs', label: 'Runs', icon: Workflow, keys: 'g r' },
  { path: '/sessions', label: 'Sessions', icon: GitPullRequestArrow, keys: 'g s' },
  { path: '/requirements', label: 'Requirements', icon: Lightbulb },
  { path: '/packages', label: 'Packages', icon: Package, keys: 'g p' },
  { path: '/debt', label: 'Debt', icon: ReceiptText },
  { path: '/memory', label: 'Memory', icon: Brain },
  { path: '/projects', label: 'Projects', icon: FolderGit2 },
  { path: '/monitor', label: 'Monitor', icon: Activity, keys: 'g m' },
  { path: '/explorer', label: 'API explorer', icon: Braces },
  { path: '/settings', label: 'Settings', icon: Settings },
];
