import { defineGroup } from '../../kit';
import { add, amend, approve, cancel, edit, plan } from './change';
import { list, show } from './read';

export const requirementCommands = defineGroup(
  'requirement',
  'Take an idea through review and approval to a draft work package',
  [add, list, show, edit, approve, amend, plan, cancel],
);
