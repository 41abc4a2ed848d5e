import { defineGroup } from '../../kit';
import { cancel, pause, resume, tell } from './control';
import { approve, edit, importPackage } from './define';
import { exportBundle, list, report, show } from './read';

export { chunkCommands } from './chunk';
export { debtCommands } from './debt';
export { promptCommand } from './prompt';

export const packageCommands = defineGroup('package', 'Hand a queue of chunks to autopilot', [
  importPackage,
  list,
  show,
  edit,
  approve,
  pause,
  resume,
  cancel,
  tell,
  report,
  exportBundle,
]);
