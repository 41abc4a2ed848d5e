import { contentBytes, normalizeRelativePath, parsePatch, type FileChange } from '@countersign/core';

/** Every path that a batch names, those inside patches too. Throws for one that is not allowed. */
export function changedPaths(changes: readonly FileChange[]): string[] {
  const names = changes.flatMap((change) => {
    const { type, path, to } = change;
    const patched = type === 'PATCH' ? parsePatch(contentBytes(change), path ?? null) : [];
    return [path, to, ...patched.flatMap((file) => [file.from, file.to])];
  });
  return [...new Set(names.flatMap((name) => (name ? [normalizeRelativePath(name)] : [])))];
}

/** A batch as a diff, for the person who decides on it. */
export function describeChanges(changes: readonly FileChange[]): string {
  return changes.map(describeChange).join('\n\n');
}

function describeChange(change: FileChange): string {
  const { type, path, to, content, encoding, search, replace, replaceAll, executable } = change;
  if (type === 'PATCH') return content ?? '';
  const heading = [
    `${type} ${path ?? ''}`,
    to && `to ${to}`,
    replaceAll && '(every match)',
    typeof executable === 'boolean' && (executable ? '(executable)' : '(not executable)'),
  ];
  const added = encoding === 'BASE64' ? `[base64] ${content ?? ''}` : (content ?? replace);
  return [heading.filter(Boolean).join(' '), ...marked('-', search), ...marked('+', added)].join('\n');
}

function marked(mark: string, text: string | null | undefined): string[] {
  const lines = text ? text.replace(/\n$/, '').split('\n') : [];
  return lines.map((line) => mark + line);
}
