import type { ActionStatus, ServiceState } from '@countersign/api';
import {
  Ban,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleX,
  FilePen,
  Hand,
  LoaderCircle,
  TimerOff,
} from 'lucide';
import type { Status } from '../../../ui/status';
import type { SessionPreviewQuery } from './preview.generated';

export interface ServiceView {
  name: string;
  command: string;
  status: Status;
  error: string | null;
  previewUrl: string | null;
  alive: boolean;
  elsewhere: boolean;
}

interface ScreenshotView {
  url: string;
  caption: string;
  width: number;
  height: number;
  outdated: boolean;
  createdAt: string;
}

interface RequestView {
  id: string;
  title: string;
  status: Status;
  people: string;
  canStop: boolean;
  output: string | null;
  createdAt: string;
}

export interface PreviewView {
  sessionId: string;
  open: boolean;
  services: ServiceView[];
  screenshots: ScreenshotView[];
  requests: RequestView[];
}

const SERVICE_STATUS: Record<ServiceState, Status> = {
  STOPPED: { label: 'Stopped', tone: 'neutral', icon: CircleDashed },
  STARTING: { label: 'Starting', tone: 'accent', icon: LoaderCircle },
  READY: { label: 'Ready', tone: 'success', icon: CircleCheck },
  FAILED: { label: 'Failed', tone: 'danger', icon: CircleX },
};

const ACTION_STATUS: Record<ActionStatus, Status> = {
  WAITING: { label: 'Waits for you', tone: 'warning', icon: Hand },
  QUEUED: { label: 'Queued', tone: 'neutral', icon: CircleDashed },
  RUNNING: { label: 'Running', tone: 'accent', icon: LoaderCircle },
  SUCCEEDED: { label: 'Succeeded', tone: 'success', icon: CircleCheck },
  FAILED: { label: 'Failed', tone: 'danger', icon: CircleX },
  INTERRUPTED: { label: 'Interrupted', tone: 'danger', icon: CircleAlert },
  CANCELLED: { label: 'Stopped', tone: 'neutral', icon: Ban },
  DENIED: { label: 'Denied', tone: 'neutral', icon: Ban },
  EXPIRED: { label: 'Expired', tone: 'neutral', icon: TimerOff },
  WITHDRAWN: { label: 'Withdrawn', tone: 'neutral', icon: FilePen },
};

export function toPreviewView(session: NonNullable<SessionPreviewQuery['session']>): PreviewView {
  return {
    sessionId: session.id,
    open: session.status === 'OPEN',
    services: session.services.map(({ state, ...service }) => ({
      ...service,
      status: SERVICE_STATUS[state],
      alive: state === 'STARTING' || state === 'READY',
      elsewhere: state === 'READY' && service.previewUrl === null,
    })),
    screenshots: [...session.screenshots].reverse().map(({ id, service, path, tree, ...shot }) => ({
      ...shot,
      url: `/sessions/${session.id}/screenshots/${id}`,
      caption: `${service} at ${path}`,
      outdated: tree !== session.tree,
    })),
    requests: [...session.actionRequests]
      .reverse()
      .map(({ status, requestedBy, approvedBy, ...request }) => ({
        ...request,
        status: ACTION_STATUS[status],
        canStop: status === 'WAITING' || status === 'QUEUED' || status === 'RUNNING',
        people: `Requested by ${requestedBy}${approvedBy ? `, approved by ${approvedBy}` : ''}`,
      })),
  };
}
