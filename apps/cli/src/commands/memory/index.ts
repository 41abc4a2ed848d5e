import { defineGroup } from '../../kit';
import { add, correct, forget, promote } from './edit';
import { exportFile, importFile } from './files';
import { list, search } from './find';

export const memoryCommands = defineGroup('memory', 'Keep, find and forget the facts that agents are given', [
  add,
  search,
  list,
  correct,
  promote,
  forget,
  importFile,
  exportFile,
]);
