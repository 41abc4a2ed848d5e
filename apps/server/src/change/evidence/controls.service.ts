import { posix } from 'node:path';
import {
  controlFiles,
  falsify,
  isTestFile,
  type Control,
  type FalsifiedFile,
  type TestEdit,
} from '@countersign/core';
import { rewriteTree, type Store } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { Memo } from '../../platform/memo';
import type { Part } from '../gate/assessments.service';
import { textOf } from './file-texts';
import { syntax } from './syntax';

export interface ControlTree extends Pick<Control, 'paths' | 'falsified'> {
  /** Null when no test has an assertion that can be made false. */
  write: (() => Promise<string>) | null;
}

/** Makes the trees of control runs, whose tests expect wrong values and so must fail. */
@Injectable()
export class ControlsService {
  private readonly trees = new Memo<ControlTree>(50);
  private readonly files = new Memo<FalsifiedFile | null>(500);

  of(
    store: Store,
    tree: string,
    { rules, paths: changed }: Part,
    edits: readonly TestEdit[],
  ): Promise<ControlTree> {
    const changedPaths = changed.map(({ path }) => path);
    const key = JSON.stringify([
      store.directory,
      tree,
      rules.folder,
      rules.config.tests,
      changedPaths,
      edits.length,
    ]);
    return this.trees.get(key, async () => {
      const isTest = (path: string): boolean => {
        const projectPath = posix.relative(`/${rules.folder}`, `/${path}`);
        return (
          !projectPath.startsWith('../') && (isTestFile(rules.config, projectPath) || path.endsWith('.rs'))
        );
      };
      const regular = (await store.listFiles(tree)).filter(
        ({ path, mode }) => mode.startsWith('10') && isTest(path),
      );
      const blobs = new Map(regular.map(({ path, blob }) => [path, blob]));
      const paths = controlFiles([...blobs.keys()], changedPaths);
      const found = new Map<string, FalsifiedFile>();
      for (const path of paths) {
        const blob = blobs.get(path) ?? '';
        const own = edits.filter((edit) => edit.path === path);
        const read = async (): Promise<FalsifiedFile | null> =>
          falsify(syntax, path, await textOf(store, blob), own);
        const file = await (own.length > 0 ? read() : this.files.get(`${blob} ${path}`, read));
        if (file) found.set(path, file);
      }
      const texts = new Map([...found].map(([path, { text }]) => [path, text]));
      return {
        paths,
        falsified: [...found.values()].flatMap(({ tests }) => tests),
        write: found.size > 0 ? () => rewriteTree(store, tree, texts) : null,
      };
    });
  }
}
