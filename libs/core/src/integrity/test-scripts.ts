import { isRecord } from '../text';

const TEST_SCRIPT = /^(pre|post)?test($|[:_-])/;
const RUNNER_KEYS = ['jest', 'mocha', 'ava', 'tap'];
/** Options that change how long tests take or how they are shown, and not which of them count. */
const HARMLESS = / --(timeout[= ]\w+|serial|runInBand|verbose|coverage|colors?)(?= |$)/g;

/** The key of a package.json whose test script or runner settings the change weakens or may weaken. */
export function changedTestKey(oldText: string, newText: string): string | undefined {
  const [before, after] = [parse(oldText), parse(newText)];
  if (!before || !after) return undefined;
  const [oldScripts, newScripts] = [scriptsOf(before), scriptsOf(after)];
  const isNarrowed = (name: string): boolean => !keepsAll(oldScripts[name], newScripts[name]);
  return (
    Object.keys(oldScripts).find((name) => TEST_SCRIPT.test(name) && isNarrowed(name)) ??
    RUNNER_KEYS.find((key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]))
  );
}

/** Whether each command of the old script still runs, and can still fail the new one. */
function keepsAll(before: unknown, after: unknown): boolean {
  if (before === after || typeof before !== 'string' || before.includes('no test specified')) return true;
  if (typeof after !== 'string' || /[|;#]|\bexit\b/.test(after)) return false;
  const commands = commandsOf(after);
  return commandsOf(before).every((command) => commands.includes(command));
}

function commandsOf(script: string): string[] {
  return script.split('&&').map((command) => command.replace(HARMLESS, '').trim());
}

function scriptsOf({ scripts }: Record<string, unknown>): Record<string, unknown> {
  return isRecord(scripts) ? scripts : {};
}

function parse(text: string): Record<string, unknown> | null {
  try {
    const value: unknown = JSON.parse(text.replace(/^\uFEFF/, ''));
    return isRecord(value) ? value : null;
  } catch {
    return null;
  }
}
