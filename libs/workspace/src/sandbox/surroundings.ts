import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram } from './find-program';
import { follow } from './mounts';
import { userHome } from './paths';
import { registrySettings } from './registries';
import type { Sandbox } from './sandbox';
import { managerFolder } from './toolchain-folders';

const PROGRAMS = 'node npm pnpm yarn bun python python3 uv poetry go cargo ruby java cc'.split(' ');

/** All of the machine that decides what a setup makes: equal values mean that it would make the same. */
export function surroundingsOf(sandbox: Sandbox | undefined): unknown {
  if (!sandbox) return null;
  const variables = sandbox.with({ isSetup: true }).environment();
  const { network, hosts, readable } = sandbox.policy;
  const programs = PROGRAMS.map((name) => {
    const file = follow(findProgram(name, variables['PATH']) ?? '/nowhere')?.real;
    return file && [file, statSync(file).mtimeMs];
  });
  // A version manager's shim stays the same when the version behind it changes.
  const choices = [join(managerFolder('.pyenv'), 'version'), join(userHome(), '.tool-versions')].map(textOf);
  const machine = [process.platform, process.arch, sandbox.backend?.name, sandbox.backend?.hasOverlays];
  return [machine, variables, programs, choices, registrySettings(false).files, network, hosts, readable];
}

function textOf(file: string): string {
  return follow(file)?.isFolder === false ? readFileSync(file, 'utf8') : '';
}
