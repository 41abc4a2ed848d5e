import { existsSync } from 'node:fs';
import { lstat, mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { isSetupInput, planSetup, type SetupPlan, withoutScripts } from '@countersign/core';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { clearWay } from '../files/copy';
import { removeAll } from '../files/folders';
import type { Store, TreeFile } from '../git';
import { hasContent } from '../git/trees';
import { digestOf } from './files';
import type { LayerContents } from './layers';
import { copiedFiles, copyFiles, digestOfCopies, type Preparation } from './preparation';
import { recordManifest, topmost, trackedPaths } from './setup-manifest';
import { SlotCheckout } from './slot-checkout';
import { editTree } from './tree-edits';

const LINK = '120000';
const READ_FOR_THE_PLAN = /(?:^|\/)(?:package\.json|pnpm-workspace\.yaml|pyproject\.toml|\.npmrc)$|\.txt$/;
const INSTALLED_MANIFEST = /(?:^|\/)node_modules\/(?:@[^/]+\/)?[^/.][^/]*\/package\.json$/;
const BUILDS_AN_ADDON = /node-gyp|prebuild|node-pre-gyp|cmake-js|napi/;

const installedSchema = z.object({ name: z.string(), scripts: z.record(z.string(), z.string().catch('')) });
const plans = new LRUCache<string, { plan: SetupPlan | null }>({ max: 200 });

export interface SetupSubject {
  readonly tree: string;
  readonly files: readonly TreeFile[];
  readonly baseCommit: string;
  readonly branch?: string;
  readonly preparation: Preparation;
}

/** The part of a setup that installs dependencies. It runs among the manifests alone, so they are all that it can read. */
export class Dependencies {
  private constructor(
    private readonly store: Store,
    private readonly subject: SetupSubject,
    private readonly inputs: ReadonlySet<TreeFile>,
    readonly plan: SetupPlan,
  ) {}

  /** Null when setup has no such part. */
  static async of(store: Store, subject: SetupSubject): Promise<Dependencies | null> {
    const { tree, files, preparation } = subject;
    const { config, subdirectory } = preparation;
    if (!config.setup) return null;
    const fromProject = (path: string): string => posix.relative(`/${subdirectory}`, `/${path}`);
    const inputs = files.filter(
      (file) =>
        hasContent(file) &&
        (isSetupInput(config, fromProject(file.path)) || posix.basename(file.path) === '.gitattributes'),
    );
    // What a link leads to would be missing, and a package manager passes over a missing settings file.
    if (inputs.some(({ mode }) => mode === LINK)) return null;
    const key = digestOf([config.setup, subdirectory, inputs]);
    if (!plans.has(key)) {
      const manifests = new Map<string, string>();
      for (const { path } of inputs) {
        const file = READ_FOR_THE_PLAN.test(path) ? await store.readFile(tree, path) : null;
        manifests.set(fromProject(path), file?.content.toString() ?? '');
      }
      plans.set(key, { plan: planSetup(config.setup, manifests) });
    }
    const plan = plans.get(key)?.plan;
    return plan ? new Dependencies(store, subject, new Set(inputs), plan) : null;
  }

  /** All that the install can read of the project. */
  async key(): Promise<string> {
    const { subdirectory } = this.subject.preparation;
    return digestOf([
      this.plan.install,
      subdirectory,
      [...this.inputs],
      await digestOfCopies(await this.copies()),
    ]);
  }

  /** Has `install` run in a checkout of the inputs below `draft`, and moves what it made to `files`. */
  async install(
    { draft, files }: { draft: string; files: string },
    install: (root: string, projectDirectory: string) => Promise<void>,
  ): Promise<LayerContents> {
    const { tree, baseCommit, preparation } = this.subject;
    const checkout = new SlotCheckout(this.store, draft);
    const { root } = checkout;
    const projectDirectory = join(root, preparation.subdirectory);
    const remove = this.subject.files.filter((file) => !this.inputs.has(file));
    await mkdir(root);
    await checkout.reset(await editTree(this.store, tree, { remove, add: [] }), baseCommit);
    // The source could be read through it.
    await removeAll(join(root, '.git'));
    await mkdir(projectDirectory, { recursive: true });
    for (const { path } of this.inputs) {
      if (posix.basename(path) === 'package.json')
        await writeFile(join(root, path), withoutScripts(await readFile(join(root, path), 'utf8')));
    }
    await copyFiles(await this.copies(), projectDirectory, () => undefined);

    const tracked = trackedPaths([...this.inputs]);
    const before = await recordManifest(root, tracked);
    await install(root, projectDirectory);
    const paths = [...(await recordManifest(root, tracked)).keys()].filter((path) => !before.has(path));
    const scripted = await scriptedPackages(root, paths);
    const made = topmost(paths);
    for (const path of made) await rename(join(root, path), await clearWay(files, path));
    return { made, removed: [], scripted };
  }

  private async copies(): ReturnType<typeof copiedFiles> {
    const { preparation } = this.subject;
    return (await copiedFiles(preparation)).filter(({ path }) => isSetupInput(preparation.config, path));
  }
}

/** Packages whose install script may look at the project, as Prisma's does. One that builds an addon does not. */
async function scriptedPackages(root: string, paths: readonly string[]): Promise<string[]> {
  const names = new Set<string>();
  for (const path of paths.filter((one) => INSTALLED_MANIFEST.test(one))) {
    const manifest = await readManifest(join(root, path));
    const script = ['preinstall', 'install', 'postinstall']
      .map((name) => manifest?.scripts[name] ?? '')
      .join('');
    if (!manifest || script === '' || BUILDS_AN_ADDON.test(script)) continue;
    if (!existsSync(join(root, posix.dirname(path), 'binding.gyp'))) names.add(manifest.name);
  }
  return [...names].sort();
}

async function readManifest(file: string): Promise<z.output<typeof installedSchema> | null> {
  try {
    return (await lstat(file)).isFile()
      ? installedSchema.parse(JSON.parse(await readFile(file, 'utf8')))
      : null;
  } catch {
    return null;
  }
}
