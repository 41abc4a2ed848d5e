import { MAKEFILES } from '../detection/make';
import { matchesAny } from './globs';
import type { ProjectConfig } from './project-config';

const DEPENDENCY_FILES = [
  '{package.json,package-lock.json,npm-shrinkwrap.json,.npmrc,.nvmrc,.node-version}',
  '{pnpm-lock.yaml,pnpm-workspace.yaml,.pnpmfile.cjs,yarn.lock,.yarnrc,.yarnrc.yml,bun.lock,bun.lockb,bunfig.toml}',
  '{.yarn/patches,.yarn/plugins,.yarn/releases}/**',
  'patches/*.patch',
  '{pyproject.toml,uv.lock,uv.toml,poetry.lock,poetry.toml,Pipfile,Pipfile.lock,setup.py,setup.cfg,pip.conf}',
  '{*requirements*.txt,constraints*.txt,.python-version}',
  'requirements/*.txt',
  '{Cargo.toml,Cargo.lock,rust-toolchain,rust-toolchain.toml}',
  '.cargo/{config,config.toml}',
  'binding.gyp',
  '{go.mod,go.sum,go.work,go.work.sum}',
  '{Gemfile,Gemfile.lock,composer.json,composer.lock,.tool-versions}',
].map((glob) => `**/${glob}`);

/** Whether installing the dependencies may read this file, relative to the project. */
export function isSetupInput(config: ProjectConfig, path: string): boolean {
  // A project inside a monorepo installs from the lockfile above it.
  const withoutAscent = path.replace(/^(?:\.\.\/)+/, '');
  return (
    matchesAny(DEPENDENCY_FILES, withoutAscent) ||
    matchesAny(config.setupInputs, path) ||
    filesNamedBy(config.setup ?? '').includes(path)
  );
}

function filesNamedBy(command: string): string[] {
  const words = [...command.matchAll(/"([^"]*)"|'([^']*)'|[^\s"';&|<>()=]+/g)].flatMap(
    ([word, double, single]) => {
      const quoted = double ?? single;
      // Quotes may hold one file name with spaces, or a whole command.
      return quoted === undefined ? [word] : [quoted, ...filesNamedBy(quoted)];
    },
  );
  return [...words.map((word) => word.replace(/^\.\//, '')), ...(words.includes('make') ? MAKEFILES : [])];
}
