import type { CommandEntry } from '../kit';

/** These are typed, or run by an agent, many times a day, and should not wait for all the others to load. */
const LOADED_ALONE = new Map<string, () => Promise<CommandEntry>>([
  ['exec', async () => (await import('./exec')).execCommand],
  ['land', async () => (await import('./land')).landCommand],
  ['session', async () => (await import('./session')).sessionCommands],
  ['status', async () => (await import('./status')).statusCommand],
]);

/** The commands that a line beginning with `name` needs, under their headings. */
export async function commandsFor(name = ''): Promise<Record<string, CommandEntry[]>> {
  const load = LOADED_ALONE.get(name);
  return load ? { Commands: [await load()] } : (await import('.')).COMMANDS;
}
