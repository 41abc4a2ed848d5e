import { isRecord } from '../text/map-strings';
import type { InstallStep, Manifests } from './install-step';
import { nodeInstall } from './node-install';
import { pythonInstall } from './python-install';

const FIRST_STEP = /^(.*?)[ \t]*(?:&&\s*|\n\s*|$)/;
/** With these, what follows a step decides how that runs. */
const ALTERNATIVE = /\|\||(?<![&>])&(?![&>])/;

export interface SetupPlan {
  /** Runs where there are only manifests and lockfiles, so that its result fits every tree that has the same. */
  readonly install: string;
  /** Runs on each whole tree, after that. `scripted` are the installed packages whose scripts may want the source. */
  readonly finish: (scripted: readonly string[]) => string | null;
  /** What `install` makes works only at the path where it was made. */
  readonly isTiedToPath: boolean;
}

/** Splits the installs at the start of a setup from the rest. Null when it begins with anything else. */
export function planSetup(setup: string, manifests: Manifests): SetupPlan | null {
  const steps: InstallStep[] = [];
  let rest = setup.trim();
  while (rest !== '' && !ALTERNATIVE.test(rest.split('\n', 1).join(''))) {
    const [taken = '', text = ''] = FIRST_STEP.exec(rest) ?? [];
    const command = text.replace(/\s+/g, ' ');
    const step =
      nodeInstall(command, manifests) ?? pythonInstall(command, manifests) ?? goInstall(command, manifests);
    if (!step) break;
    steps.push(step);
    rest = rest.slice(taken.length);
  }
  if (steps.length === 0) return null;
  return {
    install: steps.map(({ install }) => install).join(' && '),
    finish: (scripted) =>
      [...steps.map(({ again }) => again(scripted)), rest].filter(Boolean).join('\n') || null,
    isTiedToPath: steps.some(({ isTiedToPath }) => isTiedToPath),
  };
}

/** A package.json that runs nothing of the project's when it is installed. */
export function withoutScripts(manifest: string): string {
  try {
    const parsed: unknown = JSON.parse(manifest);
    return isRecord(parsed) && 'scripts' in parsed ? JSON.stringify({ ...parsed, scripts: {} }) : manifest;
  } catch {
    return manifest;
  }
}

function goInstall(step: string, manifests: Manifests): InstallStep | null {
  return step === 'go mod download' && manifests.has('go.mod') ? { install: step, again: () => null } : null;
}
