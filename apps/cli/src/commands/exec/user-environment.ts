import { commandEnvironment } from '@countersign/workspace';

/** A `countersign` that the user runs inside must find the same server, and Node options are their own. */
const KEPT = ['COUNTERSIGN_HOME', 'COUNTERSIGN_URL', 'NODE_OPTIONS'];

/** What a check would inherit, but with the user's own editor, pager and prompts, since they are present. */
export function userEnvironment(inherited: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const forChecks = commandEnvironment({}, [], inherited);
  const own = Object.entries(inherited).filter(([name]) => name in forChecks || KEPT.includes(name));
  return { ...Object.fromEntries(own), PATH: forChecks['PATH'] };
}
