import { defineGroup } from '../../kit';
import { add, forget, promote } from './edit';
import { exportFile, importFile } from './files';
import { list, search } from './find';

export const memoryCommands = defineGroup('memory', 'Keep, find and forget the facts that agents are given', [
  add,
  search,
  list,
  promote,
  forget,
  importFile,
  exportFile,
]);
