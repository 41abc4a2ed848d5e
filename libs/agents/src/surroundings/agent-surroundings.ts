import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { PresetName } from '@countersign/core';
import {
  type AgentFiles,
  commandEnvironment,
  expandHome,
  hostsIn,
  programFiles,
  type Sandbox,
} from '@countersign/workspace';
import type { TurnHost } from '../agent';
import { PRESET_NEEDS, USUAL_MODEL_HOSTS } from './preset-needs';

const MODEL_ADDRESS = /(?:base_?url|endpoint)\W+https?:\/\/[^\s"']+/gi;

type Variables = Readonly<Record<string, string>>;

/** An outside agent, as config.yml describes it. */
export interface AgentProgram {
  readonly command: readonly string[];
  readonly preset?: PresetName | null;
  readonly env: Variables;
  readonly hiddenVariables: readonly string[];
  readonly readable?: readonly string[];
  readonly writable: readonly string[];
  readonly hosts?: readonly string[];
}

/** The sandbox for an outside agent, and the variables that it gets on top of the project's. */
export async function surroundingsOf(
  program: AgentProgram,
  host: Pick<TurnHost, 'sandbox'>,
  mcpUrl: string,
): Promise<{ sandbox: Sandbox | undefined; env: Variables }> {
  const { command, preset, hiddenVariables, readable = [], writable, hosts = [] } = program;
  const sandbox = await host.sandbox();
  const needs = preset ? PRESET_NEEDS[preset] : null;
  const places = needs?.places ?? [];
  const movers = needs ? ['HOME', ...places.map(({ movedBy }) => movedBy[0])] : [];
  const inherited = Object.entries(commandEnvironment({}, hiddenVariables)).filter(
    ([name]) => needs?.variables.test(name) === true || movers.includes(name),
  );
  const env: Variables = { ...Object.fromEntries(inherited), ...program.env };
  if (!sandbox?.backend) return { sandbox, env };

  const filesOf = (kind: keyof AgentFiles): Variables =>
    Object.fromEntries(
      places.flatMap(({ folder, movedBy: [variable, below], [kind]: names = [] }) => {
        const moved = env[variable];
        const source = moved ? path.join(moved, below) : path.join(env['HOME'] ?? expandHome('~/'), folder);
        return names.map((name) => [path.join(folder, name), path.join(source, name)]);
      }),
    );
  const agentFiles = { settings: filesOf('settings'), signIn: filesOf('signIn') };
  const settings = await Promise.all(
    Object.values(agentFiles.settings).map((file) => readFile(file, 'utf8').catch(() => '')),
  );
  const addresses = [
    mcpUrl,
    ...command,
    ...Object.values(env),
    ...(settings.join('\n').match(MODEL_ADDRESS) ?? []),
  ];
  // Claude keeps its sign-in in the keychain there.
  const keychain = preset === 'claude' && process.platform === 'darwin' ? ['~/Library/Keychains'] : [];
  return {
    env: Object.fromEntries(Object.entries(env).filter(([name]) => !movers.includes(name))),
    sandbox: sandbox.with({
      agentFiles,
      readable: [...programFiles(command), ...readable],
      writable: [...writable, ...keychain],
      trustedHosts: [...(needs?.hosts ?? USUAL_MODEL_HOSTS), ...hosts, ...hostsIn(addresses.join(' '))],
    }),
  };
}
