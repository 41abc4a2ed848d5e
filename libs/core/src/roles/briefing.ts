import { excerpt } from '../runs/check-feedback';
import { bullets } from '../text/prompt-parts';

const INSTRUCTION_FILES = ['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md', 'GEMINI.md'];

/** Characters of those files in one briefing, and how many more files it names. */
const INSTRUCTIONS_LENGTH = 64_000;
const MOST_NAMED = 200;

export interface InstructionFile {
  /** From the repository's root, as `folder` is. */
  path: string;
  /** Where it applies. Empty for the whole repository. */
  folder: string;
  /** Null when it was not read. */
  text: string | null;
}

export interface BriefingFacts {
  /** The project's folder, from the repository's root. */
  folder: string;
  /** Most general first. */
  files: readonly InstructionFile[];
  checks: readonly { name: string; command: string }[];
  system: string;
  sandbox: string;
}

/** Of a repository's files, those with instructions for a project: in its folder, above it and below it. */
export function instructionFilesFor(
  folder: string,
  paths: readonly string[],
): Omit<InstructionFile, 'text'>[] {
  const holds = (outer: string, inner: string): boolean =>
    outer === '' || `${inner}/`.startsWith(`${outer}/`);
  const depth = (file: { folder: string }): number =>
    file.folder === '' ? 0 : file.folder.split('/').length;
  return paths
    .flatMap((path) => {
      const name = INSTRUCTION_FILES.findLast((one) => `/${path}`.endsWith(`/${one}`));
      return name ? { path, folder: path.slice(0, -name.length).replace(/\/$/, '') } : [];
    })
    .filter((file) => holds(file.folder, folder) || holds(folder, file.folder))
    .filter(({ path }) => !/(?:^|\/)(?:node_modules|vendor)\//.test(path))
    .toSorted((a, b) => depth(a) - depth(b));
}

/** What every role is told of the repository. It names nothing that changes from turn to turn, so that it can be cached. */
export function briefing({ folder, files, checks, system, sandbox }: BriefingFacts): string {
  const place = folder ? `The present folder is ${folder}/ of the repository.` : '';
  const commands = bullets(checks.map(({ name, command }) => `${name}: ${command}`));
  return [
    ...instructionSections(files),
    '# Where you work',
    [`The system is ${system}.`, place, sandbox].filter(Boolean).join(' '),
    commands ? `The project's checks:\n${commands}` : 'The project has no checks.',
  ].join('\n\n');
}

function instructionSections(files: readonly InstructionFile[]): string[] {
  const sections: string[] = [];
  const unread: string[] = [];
  const given = new Set<string>();
  let room = INSTRUCTIONS_LENGTH;
  for (const { path, folder, text } of files) {
    const words = text?.trim();
    // Many repositories keep one text under each agent's name for it.
    if (words === '' || given.has(`${folder} ${words ?? path}`)) continue;
    given.add(`${folder} ${words ?? path}`);
    if (words === undefined || words.length > room) unread.push(path);
    if (words === undefined || (words.length > room && sections.length > 0)) continue;
    const scope = folder ? `, for the files in ${folder}/` : '';
    sections.push(`# The repository's instructions in ${path}${scope}\n\n${excerpt(words, room)}`);
    room -= words.length;
  }
  const rest = `# More instructions\n\nRead each of these before you work in its folder:\n${bullets(unread.slice(0, MOST_NAMED))}`;
  return unread.length > 0 ? [...sections, rest] : sections;
}
