import type { Migration } from '../database/data-source';
import { Journal1798190000000 } from './1798190000000-journal';
import { Sessions1798190100000 } from './1798190100000-sessions';
import { Conversations1798195200000 } from './1798195200000-conversations';
import { Containment1798195332000 } from './1798195332000-containment';
import { Tools1798195483000 } from './1798195483000-tools';
import { Memory1798195751000 } from './1798195751000-memory';
import { Runs1798195871000 } from './1798195871000-runs';
import { Undos1798196000000 } from './1798196000000-undos';
import { WorkPackages1798196662000 } from './1798196662000-work-packages';
import { Feedback1798197048000 } from './1798197048000-feedback';
import { Requirements1798197277000 } from './1798197277000-requirements';
import { TestReports1798197400000 } from './1798197400000-test-reports';
import { Notifications1798198000000 } from './1798198000000-notifications';
import { Maintenance1798198500000 } from './1798198500000-maintenance';
import { Actions1798198659000 } from './1798198659000-actions';
import { Screenshots1798199246000 } from './1798199246000-screenshots';
import { LongHistories1798218900000 } from './1798218900000-long-histories';
import { Accounts1798219000000 } from './1798219000000-accounts';
import { Team1798219500000 } from './1798219500000-team';
import { ProcessReports1798226000000 } from './1798226000000-process-reports';
import { OneGate1799013000000 } from './1799013000000-one-gate';
import { Hermetic1799014000000 } from './1799014000000-hermetic';
import { ProjectLife1799015500000 } from './1799015500000-project-life';
import { PresentTruth1799019500000 } from './1799019500000-present-truth';
import { Forges1799017000000 } from './1799017000000-forges';
import { AgentCalls1799018000000 } from './1799018000000-agent-calls';
import { Evidence1799016000000 } from './1799016000000-evidence';
import { LeftOut1799015000000 } from './1799015000000-left-out';

/** Once released, a migration never changes. They only go forward: the way back is a backup. */
export const MIGRATIONS: Migration[] = [
  // TypeORM orders them by the time in their names.
  Journal1798190000000,
  Sessions1798190100000,
  Containment1798195332000,
  Tools1798195483000,
  Conversations1798195200000,
  Runs1798195871000,
  Undos1798196000000,
  Memory1798195751000,
  WorkPackages1798196662000,
  Requirements1798197277000,
  Feedback1798197048000,
  Notifications1798198000000,
  TestReports1798197400000,
  Maintenance1798198500000,
  Actions1798198659000,
  Screenshots1798199246000,
  LongHistories1798218900000,
  Accounts1798219000000,
  Team1798219500000,
  ProcessReports1798226000000,
  OneGate1799013000000,
  Hermetic1799014000000,
  ProjectLife1799015500000,
  PresentTruth1799019500000,
  Forges1799017000000,
  AgentCalls1799018000000,
  Evidence1799016000000,
  LeftOut1799015000000,
];
