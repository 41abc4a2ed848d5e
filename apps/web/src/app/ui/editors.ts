import { Injectable, signal } from '@angular/core';

const STORAGE_KEY = 'countersign.editor';

type Link = (path: string, line?: number) => string;

const asFile =
  (scheme: string): Link =>
  (path, line) =>
    `${scheme}://file${path.split('/').map(encodeURIComponent).join('/')}${line ? `:${line}` : ''}`;

const EDITORS = {
  'VS Code': asFile('vscode'),
  Cursor: asFile('cursor'),
  Windsurf: asFile('windsurf'),
  Zed: asFile('zed'),
  'IntelliJ IDEA': (path, line) =>
    `idea://open?file=${encodeURIComponent(path)}${line ? `&line=${line}` : ''}`,
} satisfies Record<string, Link>;

type EditorName = keyof typeof EDITORS;

/** The editor that this browser opens files in, through the link that the editor has registered. */
@Injectable({ providedIn: 'root' })
export class Editors {
  readonly names = Object.keys(EDITORS) as EditorName[];
  private readonly name = signal(this.named(localStorage.getItem(STORAGE_KEY)));
  readonly chosen = this.name.asReadonly();

  choose(name: string): void {
    this.name.set(this.named(name));
    localStorage.setItem(STORAGE_KEY, name);
  }

  /** `path` is absolute. */
  link(path: string, line?: number): string {
    return EDITORS[this.name()](path, line);
  }

  private named(wanted: string | null): EditorName {
    return this.names.find((name) => name === wanted) ?? 'VS Code';
  }
}
