import {
  Activity,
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
}

export const NAVIGATION: readonly NavigationItem[] = [
  { path: '/', label: 'Inbox', icon: Inbox },
  { path: '/runs', label: 'Runs', icon: Workflow },
  { path: '/sessions', label: 'Sessions', icon: GitPullRequestArrow },
  { path: '/requirements', label: 'Requirements', icon: Lightbulb },
  { path: '/packages', label: 'Packages', icon: Package },
  { path: '/debt', label: 'Debt', icon: ReceiptText },
  { path: '/memory', label: 'Memory', icon: Brain },
  { path: '/projects', label: 'Projects', icon: FolderGit2 },
  { path: '/monitor', label: 'Monitor', icon: Activity },
  { path: '/settings', label: 'Settings', icon: Settings },
];
