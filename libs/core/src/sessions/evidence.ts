import type { Requester } from '../people';
import type { BlockerCode, ObstacleCode } from './blocker-kinds';
import type { ReviewDecision } from './decisions';
import type { FlagCode } from './flag-kinds';
import type { LeftOut } from './left-out';
import type { ValidationStatus } from './statuses';
import type { Lag } from './upstream';

/** Something that a reviewer should look at. */
export interface Flag {
  code: FlagCode;
  message: string;
  path: string | null;
  line: number | null;
  /** What does not fit a line, such as a test's failure. */
  details?: string | null;
  /** False for what is on record but no fault of the change. */
  blocks?: boolean;
}

/** Accepts one blocker, and no other of the same code. */
export interface Waiver {
  code: BlockerCode;
  subject: string;
}

/** Why the last landing stopped although the gate was open. Landing again is the way to retry. */
export interface Obstacle {
  code: ObstacleCode;
  message: string;
  nextAction: string;
}

export interface CheckEvidence {
  name: string;
  /** The further runs of a check count, as PROOF, only while they are awaited. */
  kind: 'CHECK' | 'HOOKS' | 'PROOF';
  /** Null when it has not run on this tree. */
  status: ValidationStatus | null;
  error: string | null;
  /** It did not pass for a lack of the machine's, which `error` names. */
  machineFault?: boolean;
  /** What has changed on the machine or in the repository, so that its last result no longer counts. */
  outdatedBy?: readonly string[];
  /** How the same check fared without the change. It is tried only after a failure. */
  statusOnBase: ValidationStatus | null;
  /** Set when it failed there too, but less badly. */
  worseThanBase?: string | null;
}

/** All that the gate knows of a session. Each part concerns its present base and tree. */
export interface Evidence {
  shortId: string;
  targetBranch: string;
  /** Where the target is, seen from the session's base. */
  target: 'AT_BASE' | 'MOVED' | 'UNRELATED';
  /** Set while the target lacks commits of its upstream. It closes no gate. */
  targetLag: Lag | null;
  /** It brings in an upstream's commits, which is a change even when no file differs. */
  mergesUpstream: boolean;
  changedFileCount: number;
  /** The store lacks some of its files, so nothing else here can be relied on. */
  isDamaged: boolean;
  rulesFault: { message: string; nextAction: string } | null;
  /** The folders of the rules that judge it and name no check. The project's own is ''. */
  foldersWithoutChecks: readonly string[];
  checks: readonly CheckEvidence[];
  /** Why a proof that a profile requires is not there, for each folder. */
  unproved: readonly { folder: string; why: string }[];
  /** The places of the changed lines that no test is known to notice, where a profile requires that. */
  unnoticed: readonly string[];
  conflicts: readonly string[];
  oversized: readonly { path: string; bytes: number }[];
  leftOut: readonly LeftOut[];
  secrets: readonly { path: string; line: number; kind: string }[];
  flags: readonly Flag[];
  review: { decision: ReviewDecision; reason: string | null; waivers: readonly Waiver[] } | null;
  /** Set when the rules ask for another approver than these. */
  requesters: readonly Requester[] | null;
  /** Why its work package does not let it land now. */
  packageHold: string | null;
  /** What its pull request waits for, while it is landing. */
  forgeWait: string | null;
  obstacle: Obstacle | null;
}
