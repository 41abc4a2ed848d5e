import { CountersignError } from '../../errors';
import { type ByteText, toByteText, withoutBom } from '../byte-text';
import type { FilePatch } from './file-patch';
import { readGitPath, readPath, readPathPair } from './header-paths';
import { readHunk, startsPathPair } from './read-hunk';

const GIT_HEADER =
  /^(old mode|new mode|new file mode|deleted file mode|(?:rename|copy) (?:from|to)|(?:dis)?similarity index|index) (.*)$/;

/**
 * Reads a unified or git diff, skipping code fences and prose around it. Hunks with no file header apply
 * to `defaultPath`. The `diff` library's parser does not serve, because it trusts hunk counts.
 */
export function parsePatch(patch: Uint8Array, defaultPath: string | null): FilePatch[] {
  const lines = splitPatch(withoutBom(toByteText(patch)));
  const files: FilePatch[] = [];

  for (let index = 0; index < lines.length;) {
    const line = lines[index] ?? '';
    if (line.startsWith('diff --git ')) {
      const file = patchOf(readGitPath(line.slice('diff --git '.length)));
      files.push(file);
      index = readGitHeaders(lines, index + 1, file);
    } else if (startsPathPair(lines, index)) {
      const [from, to] = pathPairAt(lines, index);
      // Outside git's format, two names are two versions of one file, such as x.orig and x.
      files.push({ ...patchOf(to), from: from && (to ?? from) });
      index += 2;
    } else if (line.startsWith('@@')) {
      if (files.length === 0) files.push(patchOf(defaultPath));
      const { hunk, next } = readHunk(lines, index);
      files.at(-1)?.hunks.push(hunk);
      index = next;
    } else if (/^(GIT binary patch|Binary files .* differ)$/.test(line)) {
      throw badPatch('changes a binary file', 'Send that file whole, with encoding BASE64');
    } else {
      index++;
    }
  }

  if (files.length === 0) throw badPatch('holds no hunk', 'Send a unified diff, as git diff prints it');
  files.forEach(assertComplete);
  return files;
}

/** A patch whose own headers end in CRLF was converted on its way, so that ending says nothing of the files. */
function splitPatch(text: ByteText): ByteText[] {
  const converted = /^(@@|diff --git )[^\n]*/m.exec(text)?.[0].endsWith('\r');
  return text.split(converted ? /\r?\n/ : '\n');
}

function patchOf(path: string | null): FilePatch {
  return { from: path, to: path, copy: false, executable: null, hunks: [] };
}

function pathPairAt(lines: readonly ByteText[], index: number): [string | null, string | null] {
  const [oldField = '', newField = ''] = lines
    .slice(index, index + 2)
    .map((line) => line.slice('--- '.length));
  return readPathPair(oldField, newField);
}

/** Fills in `file`, and returns the index of the first line after the headers. */
function readGitHeaders(lines: readonly ByteText[], start: number, file: FilePatch): number {
  let index = start;
  for (; ; index++) {
    const [, name, value = ''] = GIT_HEADER.exec(lines[index] ?? '') ?? [];
    if (!name) break;
    if (/^(.* )?(120000|160000)$/.test(value) && !/^(rename|copy)/.test(name)) {
      throw badPatch('changes a symbolic link or a submodule', 'Make that change with a command');
    }
    if (name === 'new mode' || name === 'new file mode') file.executable = value === '100755';
    if (name === 'new file mode') file.from = null;
    if (name === 'deleted file mode') file.to = null;
    if (name.endsWith(' from')) file.from = readPath(value);
    if (name.endsWith(' to')) file.to = readPath(value);
    if (name === 'copy to') file.copy = true;
  }
  if (!startsPathPair(lines, index)) return index;

  const [from, to] = pathPairAt(lines, index);
  const named = file.from ?? file.to;
  // A header that only changes a mode may be followed by another file's plain diff.
  if (named !== null && named !== from && named !== to) return index;
  Object.assign(file, { from, to });
  return index + 2;
}

function assertComplete({ from, to, executable, hunks }: FilePatch): void {
  if (from === null && to === null) {
    throw badPatch('names no file', 'Add the "--- a/PATH" and "+++ b/PATH" lines, or give "path"');
  }
  if (from !== null && from === to && executable === null && hunks.length === 0) {
    throw badPatch(`has no hunk for ${from}`, 'Check that it was not cut off');
  }
}

function badPatch(cause: string, nextStep: string): CountersignError {
  return new CountersignError('BAD_INPUT', `The patch ${cause}. ${nextStep}.`);
}
