import { type Document, isMap, isNode, isScalar, parseDocument, YAMLMap } from 'yaml';
import { CountersignError } from '../../errors';
import { REDACTION_MASK, type Redactor } from '../../redaction';
import { fold } from '../user-file/schema-shape';

interface SettingsEdit {
  section: 'models' | 'agents' | 'roles' | 'forges';
  name: string;
  /** Null removes the entry. */
  value: string | object | null;
}

/** Changes one entry of config.yml, and keeps the rest with its comments. The result is not validated. */
export function editSettings(text: string, { section, name, value }: SettingsEdit): string {
  const document: Document = parseDocument(text);
  const sectionKey = keyIn(document.contents, section);
  const entries = document.get(sectionKey);
  if (document.errors.length > 0 || !isEditable(document.contents) || !isEditable(entries)) throw notPlain();

  const path = [sectionKey, section === 'roles' ? keyIn(entries, name) : name];
  if (value === null) {
    if (isMap(entries)) document.deleteIn(path);
  } else {
    if (!isMap(document.contents)) document.contents = withCommentsOf(document.contents, new YAMLMap());
    if (!isMap(entries))
      document.set(sectionKey, withCommentsOf(document.get(sectionKey, true), new YAMLMap()));
    const node = document.createNode(value, { flow: true });
    document.setIn(path, withCommentsOf(document.getIn(path, true), node));
  }
  return document.toString({ lineWidth: 0 });
}

/** Changes some keys of an entry that is there, and keeps its others. Null removes a key. */
export function editEntry(
  text: string,
  { section, name }: Omit<SettingsEdit, 'value'>,
  changes: Readonly<Record<string, unknown>>,
): string {
  const document: Document = parseDocument(text);
  const entries = document.get(keyIn(document.contents, section));
  const entry = isMap(entries) ? entries.get(name) : null;
  if (document.errors.length > 0 || !isMap(entry)) throw notPlain();

  const apply = (map: YAMLMap, values: object): void => {
    for (const [field, value] of Object.entries(values) as [string, unknown][]) {
      const key = keyIn(map, field);
      const old = map.get(key, true);
      if (value === null) map.delete(key);
      else if (isMap(old) && typeof value === 'object') apply(old, value);
      else map.set(key, withCommentsOf(old, document.createNode(value, { flow: true })));
    }
  };
  apply(entry, changes);
  return document.toString({ lineWidth: 0 });
}

function notPlain(): CountersignError {
  const message = 'config.yml is not plain enough YAML to change it safely. Edit its text instead.';
  return new CountersignError('BAD_INPUT', message);
}

/** The text was shown redacted. Each masked line that comes back as it was gets its real value again. */
export function restoreMaskedLines(edited: string, original: string, redactor: Redactor): string {
  const real = original.split(/\r?\n/);
  const masked = real.map((line) => redactor.redact(line));
  const lines = edited.split(/\r?\n/);
  const restored = lines.map((line, index) => {
    if (!line.includes(REDACTION_MASK)) return line;
    const [value, ...others] = new Set(real.filter((_, at) => masked[at] === line));
    if (value !== undefined && others.length === 0) return value;
    const message = `config.yml, line ${index + 1}: ${REDACTION_MASK} stands for a secret. Type its value again, or edit the file itself.`;
    throw new CountersignError('BAD_INPUT', message);
  });
  return restored.join(edited.includes('\r\n') ? '\r\n' : '\n');
}

function isEditable(node: unknown): boolean {
  return node === null || node === undefined || isMap(node) || (isScalar(node) && node.value === null);
}

/** The key as the user spelt it. */
function keyIn(map: unknown, key: string): string {
  const typed = isMap(map) ? map.items.map((pair) => String(pair.key)) : [];
  return typed.find((one) => fold(one) === fold(key)) ?? key;
}

function withCommentsOf<Replacement extends object>(old: unknown, node: Replacement): Replacement {
  return isNode(old) ? Object.assign(node, { comment: old.comment, commentBefore: old.commentBefore }) : node;
}
