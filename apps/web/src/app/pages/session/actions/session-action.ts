import type { NextStep, SessionStatus } from '@countersign/api';
import {
  Ban,
  Bot,
  Check,
  FileDiff,
  FlagTriangleRight,
  GitBranch,
  GitCommitHorizontal,
  GitMerge,
  GitMergeConflict,
  type IconNode,
  ListChecks,
  MessageSquareWarning,
  Play,
  RefreshCw,
  Signature,
  Undo2,
} from 'lucide';

const ACTIONS = {
  approveAndLand: { label: 'Approve and land', icon: Signature },
  land: { label: 'Land', icon: GitMerge },
  runChecks: { label: 'Run checks', icon: Play },
  checkAgain: { label: 'Check again', icon: RefreshCw },
  takeCheckpoint: { label: 'Take checkpoint', icon: GitCommitHorizontal },
  mergeTarget: { label: 'Merge target', icon: GitMerge },
  acceptConflicts: { label: 'Accept conflicts', icon: Check },
  cancelLanding: { label: 'Cancel landing', icon: Undo2 },
  exportBranch: { label: 'Export branch', icon: GitBranch },
  requestChanges: { label: 'Request changes', icon: MessageSquareWarning },
  handOverConflict: { label: 'Resolve with the agent', icon: Bot },
  handOverFailure: { label: 'Fix with the agent', icon: Bot },
  handOverReview: { label: 'Send to the agent', icon: Bot },
  reject: { label: 'Reject', icon: Ban },
  finalize: { label: 'Finalize', icon: FlagTriangleRight },
  showDiff: { label: 'Review diff', icon: FileDiff },
  showValidations: { label: 'See checks', icon: ListChecks },
  showConflicts: { label: 'Resolve conflicts', icon: GitMergeConflict },
  showAgent: { label: 'See its turn', icon: Bot },
};

export type ActionName = keyof typeof ACTIONS;

/** These only lead to a tab, so a viewer may use them too. */
const TABS = { showDiff: 'diff', showConflicts: 'diff', showValidations: 'validations', showAgent: 'agent' };

export type LinkName = keyof typeof TABS;

export function isLink(name: ActionName): name is LinkName {
  return name in TABS;
}

export function tabOf(name: LinkName): string {
  return TABS[name];
}

/** Something a button on the session page does. */
export interface SessionAction {
  name: ActionName;
  label: string;
  icon: IconNode;
}

export function sessionAction(name: ActionName): SessionAction {
  return { name, ...ACTIONS[name] };
}

export function menuActions(status: SessionStatus, nextStep: NextStep | undefined): SessionAction[] {
  if (status === 'LANDING') return [sessionAction('exportBranch')];
  if (status !== 'OPEN') return status === 'LANDED' ? [] : [sessionAction('exportBranch')];
  const merge = nextStep === 'RESOLVE_CONFLICT' ? 'acceptConflicts' : 'mergeTarget';
  return (['takeCheckpoint', merge, 'finalize', 'reject', 'exportBranch'] as const).map(sessionAction);
}
