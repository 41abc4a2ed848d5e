import {
  AGENT_PRESETS,
  installCommand,
  PRESET_NAMES,
  type PresetName,
  presetOf,
  type Settings,
} from '@countersign/core';
import { findProgram } from '../sandbox/find-program';
import { commandEnvironment } from './environment';

export interface PresetStatus {
  name: PresetName;
  title: string;
  installed: boolean;
  configured: boolean;
  install: string;
  signIn: string;
}

/** Looks for each preset's program on the user's PATH. It runs none of them. */
export function findPresets({ agents }: Pick<Settings, 'agents'>): PresetStatus[] {
  const path = commandEnvironment()['PATH'];
  return PRESET_NAMES.map((name) => {
    const { title, program, signIn } = AGENT_PRESETS[name];
    const agent = Object.values(agents).find((one) => presetOf(one) === name);
    const installed = findProgram(agent?.acp?.[0] ?? program, path) !== null;
    return {
      name,
      title,
      installed,
      configured: agent !== undefined,
      install: installCommand(name),
      signIn,
    };
  });
}
