import type { ValidationStatus } from '@countersign/api';
import {
  Ban,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleX,
  FilePen,
  LoaderCircle,
  TimerOff,
} from 'lucide';
import type { Status } from './status';

export const VALIDATION_STATUS: Record<ValidationStatus, Status> = {
  QUEUED: { label: 'Queued', tone: 'neutral', icon: CircleDashed },
  RUNNING: { label: 'Running', tone: 'accent', icon: LoaderCircle },
  PASSED: { label: 'Passed', tone: 'success', icon: CircleCheck },
  FAILED: { label: 'Failed', tone: 'danger', icon: CircleX },
  TIMED_OUT: { label: 'Timed out', tone: 'danger', icon: TimerOff },
  CANCELLED: { label: 'Cancelled', tone: 'neutral', icon: Ban },
  STALE: { label: 'Changed files', tone: 'warning', icon: FilePen },
  ERROR: { label: 'Could not run', tone: 'danger', icon: CircleAlert },
};
