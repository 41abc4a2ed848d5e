import type { Store } from '../../git';
import { isTreePath, listTree } from '../../git/trees';
import { GITLINK_MODE } from '../../git/types';
import { parseSetting } from '../../git/user-config';

/** One section of a `.gitmodules`. */
export interface Declaration {
  readonly name: string;
  readonly path: string;
  readonly url?: string;
  readonly update?: string;
}

/** By path. What git cannot parse declares nothing. */
export async function parseDeclarations(store: Store, text: Buffer): Promise<Map<string, Declaration>> {
  if (text.length === 0) return new Map();
  const args = ['config', '-z', '--no-includes', '--file', '-', '--list'];
  const records = (await store.git.attempt(args, { input: text })).stdout.toString().split('\0');
  const settings = new Map(records.map(parseSetting));
  const declarations = new Map<string, Declaration>();
  for (const [key, value] of settings) {
    const name = /^submodule\.(.+)\.path$/.exec(key)?.[1];
    const path = value.replace(/\/$/, '');
    if (name === undefined || !isTreePath(path) || /(^|\/)\.git(\/|$)/i.test(path)) continue;
    const [url, update] = ['url', 'update'].map((variable) => settings.get(`submodule.${name}.${variable}`));
    declarations.set(path, { name, path, url, update });
  }
  return declarations;
}

/** The submodules that a tree both declares and has, by path. */
export async function submodulesOf(
  store: Store,
  treeish: string,
): Promise<Map<string, Declaration & { commit: string }>> {
  const file = (await store.ruleFiles(treeish)).find(({ path }) => path === '.gitmodules');
  const declared = await parseDeclarations(store, file?.content ?? Buffer.alloc(0));
  const entries = declared.size === 0 ? [] : await listTree(store.git, treeish, [...declared.keys()]);
  return new Map(
    entries.flatMap(({ path, mode, blob }) => {
      const declaration = declared.get(path);
      return declaration && mode === GITLINK_MODE ? [[path, { ...declaration, commit: blob }] as const] : [];
    }),
  );
}

/** As git does, takes a URL that starts with a dot as relative to the repository's own. */
export function resolveUrl(url: string, parentUrl: string): string {
  if (!/^\.\.?\//.test(url)) return url;
  let [resolved, separator] = [parentUrl.replace(/\/+$/, ''), '/'];
  for (const part of url.split('/')) {
    if (part === '..') {
      const end = Math.max(resolved.lastIndexOf('/'), resolved.lastIndexOf(':'), 0);
      [resolved, separator] = [resolved.slice(0, end), resolved.charAt(end)];
    } else if (part !== '.' && part !== '') {
      [resolved, separator] = [`${resolved}${separator}${part}`, '/'];
    }
  }
  return resolved;
}
