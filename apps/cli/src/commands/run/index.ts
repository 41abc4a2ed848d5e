import type { CommandEntry } from '../../kit';
import { cancel, list, pause, resume, show } from './manage';
import { execute, retry, start } from './start';

const VERBS = { list, show, pause, resume, cancel, execute, retry };

/** `run` takes either a goal or a verb. */
export const runCommand: CommandEntry = {
  examples: start.examples,
  register(parent, perform) {
    start.register(parent, perform);
    const command = parent.commands.at(-1);
    if (!command || givesGoalAfterDashes(process.argv)) return;
    for (const verb of Object.values(VERBS)) verb.register(command, perform);
  },
};

/** Commander would take a verb's name for the verb even after `--`. */
function givesGoalAfterDashes(args: readonly string[]): boolean {
  return args.includes('--') && !Object.hasOwn(VERBS, args[args.indexOf('run') + 1] ?? '');
}
