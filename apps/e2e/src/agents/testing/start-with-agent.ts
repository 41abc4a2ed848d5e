import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { type Countersign, createCountersign, createFolder } from '../../harness';
import { installPinned } from './install';
import { REAL_AGENTS } from './real-agents';

/** A server whose only agent is this real one, with its model at `modelUrl`. */
export async function startWithAgent(preset: string, modelUrl: string, settings = {}): Promise<Countersign> {
  const agent = REAL_AGENTS[preset];
  const programs = await installPinned(preset);
  // Countersign takes node_modules/.bin off the PATH of what it starts.
  const bin = path.join(createFolder(), 'bin');
  symlinkSync(programs, bin);
  const [program, ...args] = agent.acp ?? [];
  const start = program ? { acp: [path.join(programs, program), ...args] } : { preset };
  const countersign = await createCountersign({
    defaultSandbox: true,
    settings: { ...settings, agents: { [preset]: { ...start, env: agent.env(modelUrl), silence: '2m' } } },
    env: { COUNTERSIGN_USER_PATH: [bin, path.dirname(process.execPath), '/usr/bin', '/bin'].join(':') },
  });
  for (const [name, text] of Object.entries(agent.home(modelUrl))) {
    mkdirSync(path.dirname(path.join(countersign.userHome, name)), { recursive: true });
    writeFileSync(path.join(countersign.userHome, name), text);
  }
  await countersign.start();
  return countersign;
}
