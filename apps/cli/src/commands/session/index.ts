import { defineGroup } from '../../kit';
import { diff } from './diff';
import { cancel, comment, prompt } from './feedback';
import { exportBranch, finalize } from './finish';
import { list } from './list';
import { resolve } from './resolve';
import { approve, reject, requestChanges } from './review';
import { show } from './show';
import { deleteSession, repair } from './upkeep';
import { validate } from './validate';
import { merge, note, restore, start, target } from './work';

export const sessionCommands = defineGroup('session', 'Inspect, change and review sessions', [
  start,
  list,
  show,
  diff,
  validate,
  restore,
  note,
  merge,
  resolve,
  target,
  prompt,
  cancel,
  comment,
  approve,
  requestChanges,
  reject,
  finalize,
  exportBranch,
  repair,
  deleteSession,
]);
