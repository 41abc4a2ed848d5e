import { type CheckDefinition, DEFAULT_TIMEOUT_MS } from '../project/checks';
import { parseProjectConfig, type ProjectConfig } from '../project/project-config';
import { detectCargo } from './cargo';
import { detectGo } from './go';
import { detectMake, MAKEFILES } from './make';
import { detectNode } from './node';
import { detectPython, PYTHON_FILES } from './python';
import type { ProjectFiles, Toolchain } from './toolchain';

/** The files whose text detection reads. Of all others it needs only the name. */
export const DETECTION_FILES: readonly string[] = ['package.json', ...PYTHON_FILES, ...MAKEFILES];

/** The setup and checks of a project that has no countersign.yml. */
export function detectProjectConfig(files: ProjectFiles): ProjectConfig {
  const languages = [detectNode, detectPython, detectCargo, detectGo].flatMap(
    (detect) => detect(files) ?? [],
  );
  // A Makefile mostly wraps the language's own commands, so it counts only when they run no tests.
  const make = languages.some(({ checks }) => 'test' in checks) ? undefined : detectMake(files);
  const toolchains = make ? [...languages, make] : languages;
  const setup = toolchains.flatMap((toolchain) => toolchain.setup ?? []).join(' && ');
  return { ...parseProjectConfig(''), setup: setup || null, checks: checksOf(toolchains) };
}

function checksOf(toolchains: readonly Toolchain[]): CheckDefinition[] {
  const isShared = (name: string): boolean => toolchains.filter(({ checks }) => name in checks).length > 1;
  return toolchains.flatMap((toolchain) => {
    const fullName = (name: string): string => (isShared(name) ? `${toolchain.name}-${name}` : name);
    return Object.entries(toolchain.checks).map(([name, command]) => ({
      name: fullName(name),
      command,
      timeoutMs: DEFAULT_TIMEOUT_MS,
      ...(toolchain.afterBuild?.includes(name) && { needs: [fullName('build')] }),
    }));
  });
}
