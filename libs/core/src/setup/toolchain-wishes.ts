import semver from 'semver';
import { z } from 'zod';

export type ToolName = 'node' | 'python' | 'ruby' | 'go';

/** In order of precedence. */
export const TOOLCHAIN_FILES = [
  ...[
    '.tool-versions',
    'mise.toml',
    '.mise.toml',
    '.nvmrc',
    '.node-version',
    '.python-version',
    '.ruby-version',
  ],
  ...['.go-version', 'package.json', 'pyproject.toml'],
];

const TITLES: Record<ToolName, string> = { node: 'Node', python: 'Python', ruby: 'Ruby', go: 'Go' };
const NAMES_IN_LISTS: Record<ToolName, string> = {
  node: 'node(?:js)?',
  python: 'python',
  ruby: 'ruby',
  go: 'go(?:lang)?',
};
const NODE_RELEASES: Readonly<Record<string, string>> = {
  gallium: '16',
  hydrogen: '18',
  iron: '20',
  jod: '22',
  krypton: '24',
};

export interface ToolWish {
  readonly tool: ToolName;
  /** A semver range. */
  readonly range: string;
  readonly file: string;
}

interface Installed {
  readonly version: string;
  readonly folder: string;
}

export interface ToolChoice {
  /** Where its programs are. Null when the machine has none that is new enough. */
  readonly folder: string | null;
  /** Set when the machine has no such version, with what to do. */
  readonly lack: string | null;
}

const manifestSchema = z.object({
  volta: z.object({ node: z.string() }).optional().catch(undefined),
  engines: z.object({ node: z.string() }).optional().catch(undefined),
});

/** The versions that files ask for. Give those of the nearest folder first: the first wish for a tool holds. */
export function toolWishes(files: readonly (readonly [name: string, text: string])[]): ToolWish[] {
  const wishes = files.flatMap(([file, text]) =>
    versionsIn(file, text).flatMap(([tool, version = '']) => {
      const range = NODE_RELEASES[version.replace(/^lts\//, '')] ?? version.replace(/^(?:v|ruby-)/, '');
      return /\d/.test(range) && semver.validRange(range) !== null ? [{ tool, range, file }] : [];
    }),
  );
  return wishes.filter((wish, index) => wishes.findIndex(({ tool }) => tool === wish.tool) === index);
}

/** `installed` begins with what PATH leads to. Another patch of the same release will do, and a newer one is tried. */
export function chooseToolchain(
  { tool, range, file }: ToolWish,
  installed: readonly Installed[],
): ToolChoice {
  const least = semver.minVersion(range) ?? new semver.SemVer('0.0.0');
  const isPin = /^[\d.]+$/.test(range);
  const release = tool === 'node' ? `${least.major}` : `${least.major}.${least.minor}`;
  const within = (wanted: string): Installed | undefined =>
    installed.find(({ version }) => semver.satisfies(version, wanted));
  const fitting = within(range) ?? (isPin ? within(release) : undefined);
  if (fitting) return { folder: fitting.folder, lack: null };

  const [newer] = installed
    .filter(({ version }) => semver.gt(version, least))
    .sort((one, other) => semver.compare(one.version, other.version));
  const versions = [...new Set(installed.map(({ version }) => version))].join(', ') || 'none';
  const lack = `${file} asks for ${TITLES[tool]} ${range}, and this machine has ${versions}. Install that version, with a version manager or on the server's PATH.`;
  return { folder: newer?.folder ?? null, lack };
}

function versionsIn(file: string, text: string): [ToolName, string | undefined][] {
  if (file === 'package.json') return [['node', nodeIn(text)]];
  if (file === 'pyproject.toml') return [['python', pythonIn(text)]];
  const tools = Object.keys(TITLES) as ToolName[];
  const single = tools.find((tool) => file === `.${tool}-version` || (tool === 'node' && file === '.nvmrc'));
  if (single) return [[single, /^\s*([^\s#]+)/m.exec(text)?.[1]]];
  return tools.map((tool) => [
    tool,
    new RegExp(String.raw`^${NAMES_IN_LISTS[tool]}[ \t=["']+([^\s"'#,]+)`, 'm').exec(text)?.[1],
  ]);
}

function nodeIn(manifest: string): string | undefined {
  try {
    const { volta, engines } = manifestSchema.parse(JSON.parse(manifest));
    return (volta ?? engines)?.node;
  } catch {
    return undefined;
  }
}

/** Python's `>=3.9,<4`, as semver writes it. */
function pythonIn(pyproject: string): string | undefined {
  const [, wanted] = /^requires-python\s*=\s*["']([^"']+)/m.exec(pyproject) ?? [];
  return wanted
    ?.replace(/!=[^,]*/g, '')
    .replace(/~=\s*(\d+\.\d+\.\d+)/g, '~$1')
    .replace(/~=/g, '^')
    .replace(/==|,/g, ' ')
    .trim();
}
