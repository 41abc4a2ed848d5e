import { CountersignError } from '../errors';
import { encodeUtf8 } from './byte-text';

const MAX_NAME_BYTES = 255;

/** Code points that HFS+ leaves out when it compares names. */
const INVISIBLE = /[\u200C-\u200F\u202A-\u202E\u206A-\u206F\uFEFF]/g;

/** Whether any file system takes this name for `.git`: in any case, with NTFS's suffixes or its short name. */
export function isGitDirectoryName(name: string): boolean {
  return /^(\.git|git~1)[. ]*(:.*)?$/i.test(name.replace(INVISIBLE, ''));
}

/** The plain form of a path below a project's folder. It is empty for the folder itself. */
export function normalizeRelativePath(path: string): string {
  const refuse = (cause: string, nextStep: string): never => {
    throw new CountersignError('BAD_INPUT', `The path ${JSON.stringify(path)} ${cause}. ${nextStep}.`);
  };
  if (path.includes('\0')) refuse('holds a NUL character', 'Remove it');
  if (/^([/\\]|[a-z]:[/\\])/i.test(path)) refuse('is absolute', 'Give a path relative to the project');

  const namesOnAnySystem = path.split(/[/\\]/);
  if (namesOnAnySystem.includes('..')) refuse('holds ".."', 'Give a plain path inside the project');
  if (namesOnAnySystem.some(isGitDirectoryName)) {
    refuse("is inside .git, which is git's own", 'Give the path of a project file');
  }

  const names = path.split('/').filter((name) => name !== '' && name !== '.');
  if (names.some((name) => encodeUtf8(name).length > MAX_NAME_BYTES)) {
    refuse(`has a name longer than ${MAX_NAME_BYTES} bytes`, 'Shorten it');
  }
  return names.join('/');
}

/** The folders above a path, outermost first: `a` and `a/b` for `a/b/c`. */
export function parentFolders(path: string): string[] {
  const names = path.split('/');
  return names.slice(1).map((_, index) => names.slice(0, index + 1).join('/'));
}
