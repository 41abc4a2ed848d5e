import type { FileStatus } from '@countersign/api';
import { SquareArrowRight, SquareDot, SquareMinus, SquarePlus } from 'lucide';
import type { Status } from '../../../ui/status';

export const FILE_STATUS: Record<FileStatus, Status> = {
  ADDED: { label: 'Added', tone: 'success', icon: SquarePlus },
  MODIFIED: { label: 'Modified', tone: 'neutral', icon: SquareDot },
  DELETED: { label: 'Deleted', tone: 'danger', icon: SquareMinus },
  RENAMED: { label: 'Renamed', tone: 'accent', icon: SquareArrowRight },
};
