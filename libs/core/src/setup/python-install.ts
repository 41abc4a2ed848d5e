import { parse as parseToml } from 'smol-toml';
import { z } from 'zod';
import type { InstallStep, Manifests } from './install-step';

const VIRTUALENV = /^(?:python[\d.]* -m venv|uv venv)(?: [\w./=-]+)*$|^echo '\*' > [\w.]+\/\.gitignore$/;
const ACTIVATION = /^(?:\.|source) [\w./]+\/bin\/activate$/;
const SYNC = /^(?:\w+=\S+ )*(uv sync|poetry install)(?: --[\w-]+(?:[= ][\w.,][\w.,-]*)?)*$/;
const PIP = /^((?:[\w./-]*python[\d.]* -m |uv |[\w./-]+\/)?pip3? install) ([^$`;|()]+)$/;
const THE_PROJECT = /(?:^| )(?:(?:-e|--editable) )?['"]?\.\/?(?:\[([\w,-]+)\])?['"]?(?= |$)/;
const LOCAL_ARGUMENT = /(?:^|\s)['"]?(?:-e\b|--editable|\.|\/|file:)|\s[\w.-]+\/(?![\w./-]*\.txt\b)/;
const LOCAL_REQUIREMENT = /^\s*(?:-e\b|--editable|\.|\/|[\w.-]+\/)|file:/m;
/** pip passes over a missing folder of packages, and takes others of the same names from the index. */
const LOCAL_LINKS = /(?:^|\s)(?:-f|--find-links)[ =]*(?![ =]|['"]?https?:)/;

const requirements = z.array(z.string()).catch([]);
const pyprojectSchema = z.object({
  project: z.object({
    dependencies: requirements,
    'optional-dependencies': z.record(z.string(), requirements).catch({}),
  }),
});

/** venv, pip, uv and Poetry. The project itself is installed only once its source is there. */
export function pythonInstall(step: string, manifests: Manifests): InstallStep | null {
  const tied = (install: string, again: string | null): InstallStep => ({
    install,
    again: () => again,
    isTiedToPath: true,
  });
  if (VIRTUALENV.test(step)) return tied(step, null);
  if (ACTIVATION.test(step)) return tied(step, step);
  const [, syncer] = SYNC.exec(step) ?? [];
  if (syncer) return tied(`${step} ${syncer === 'uv sync' ? '--no-install-workspace' : '--no-root'}`, step);

  const [, pip, wanted = ''] = PIP.exec(step) ?? [];
  const [project, extras = ''] = THE_PROJECT.exec(wanted) ?? [];
  const others = wanted.replace(THE_PROJECT, '').trim();
  const lists = [...manifests].filter(([path]) => path.endsWith('.txt'));
  if (!pip || LOCAL_ARGUMENT.test(` ${others}`) || lists.some(([, text]) => LOCAL_REQUIREMENT.test(text)))
    return null;
  if ([wanted, ...lists.map(([, text]) => text)].some((text) => LOCAL_LINKS.test(text))) return null;
  if (project === undefined) return tied(step, null);
  const declared = wanted.includes('--no-deps') ? [] : dependenciesOf(manifests, extras.split(','));
  const hasPackages = declared.length > 0 || /(?:^| )(?:-r |\w)/.test(others);
  return tied(hasPackages ? [pip, others, ...declared].filter(Boolean).join(' ') : 'true', step);
}

/** Quoted for a shell. One that is left out here is installed with the project. */
function dependenciesOf(manifests: Manifests, extras: readonly string[]): string[] {
  try {
    const { project } = pyprojectSchema.parse(parseToml(manifests.get('pyproject.toml') ?? ''));
    return [
      ...project.dependencies,
      ...extras.flatMap((name) => project['optional-dependencies'][name] ?? []),
    ]
      .filter((one) => /^\w[^@\n]*$/.test(one))
      .map((one) => `'${one.replaceAll("'", '"')}'`);
  } catch {
    return [];
  }
}
