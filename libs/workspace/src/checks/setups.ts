import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { runCommand, type RunControls, succeeded } from '../commands';
import { linkAll, replacingCommand } from '../files/copy';
import { removeAll } from '../files/folders';
import type { Store } from '../git';
import { dropDownloads } from '../sandbox/home';
import { surroundingsOf } from '../sandbox/surroundings';
import { Dependencies, type SetupSubject } from './dependencies';
import { digestOf } from './files';
import { gitSettingsDigest } from './git-inputs';
import { type Layer, type Obtain, placeLayer } from './layers';
import { copiedFiles, copyListed, digestOfCopies } from './preparation';
import { trackedPaths } from './setup-manifest';
import { type SetupCall, SetupFailure, type SetupPlace, SetupRunner } from './setup-runner';
import type { Slot } from './slot';
import type { SpareCopy } from './spare-copy';
import { refsAtBase } from './watched-branches';

export interface SetupRequest extends SetupSubject {
  readonly controls: RunControls;
  readonly askedAt: number;
  readonly obtain: Obtain;
}

/** How a tree gets its setup: from a layer of dependencies, if one can be shared, and then a script of its own. */
export interface Recipe {
  readonly layer: Layer | null;
  readonly script: string | null;
  /** The key of an install that failed among the manifests alone. */
  readonly doubted?: string;
}

/** What a workspace's setup leaves in HOME, oldest first. */
export function setupHomesIn(folder: string): [dependencies: string, own: string] {
  return [join(folder, 'dependencies'), join(folder, 'own')];
}

/** Runs one project's setup, and shares each result with all that it is known to fit. Rejects with a `SetupFailure`. */
export class Setups {
  private readonly runner = new SetupRunner();
  /** Installs that have failed among the manifests alone, and worked on a whole tree. */
  private readonly needingSource = new Set<string>();

  constructor(
    private readonly store: Store,
    private readonly spare: SpareCopy,
  ) {}

  /** `place`: where the result will be used. Outside a sandbox, only a check's checkout has the install's path. */
  async recipe(request: SetupRequest, place: 'check' | 'workspace'): Promise<Recipe> {
    const { controls, askedAt, obtain, preparation } = request;
    const { sandbox, signal } = controls;
    const whole = { layer: null, script: preparation.config.setup };
    const dependencies = await Dependencies.of(this.store, request);
    if (!dependencies) return whole;
    const { install, finish, isTiedToPath } = dependencies.plan;
    if (isTiedToPath && (place === 'workspace' || !sandbox?.isAtFixedPath)) return whole;
    const key = digestOf([await dependencies.key(), surroundingsOf(sandbox)]);
    if (this.needingSource.has(key)) return whole;
    try {
      const layer = await obtain(
        'dependencies',
        key,
        (folders) =>
          dependencies.install(folders, (checkout, cwd) =>
            this.runForLayer(
              { key, script: install, cwd, controls, isQuiet: place === 'check', askedAt },
              { checkout, checkoutAt: 'fixed', keptHome: folders.home },
            ),
          ),
        signal,
      );
      return { layer, script: finish(layer.scripted) };
    } catch (error) {
      if (!(error instanceof SetupFailure) || error.result.outcome !== 'exited' || error.result.machineFault)
        throw error;
      // It may only have missed the source. If not, the whole setup fails too, and says why.
      return { ...whole, doubted: key };
    }
  }

  /** Copies what `copy` lists into a filled slot, and gives it its script's result. Returns what setup left in HOME. */
  async finish(slot: Slot, recipe: Recipe, request: SetupRequest): Promise<string[]> {
    const { tree, baseCommit, branch, preparation, controls, askedAt, obtain } = request;
    const { layer, script } = recipe;
    const { sandbox, signal } = controls;
    const setupHomes = layer ? [layer.home] : [];
    await slot.add(() => copyListed(slot.projectDirectory, preparation, () => undefined));
    if (script === null) return setupHomes;

    const copies = await digestOfCopies(await copiedFiles(preparation));
    const all = await this.store.mirror.refs({ asksRemote: true });
    const atBase = refsAtBase(all, branch ?? '');
    const refs = [...all].map(([ref, id]) => [ref, atBase.includes(ref) ? baseCommit : id]);
    const path = sandbox?.isAtFixedPath ? preparation.subdirectory : slot.projectDirectory;
    const key = digestOf([
      layer?.id,
      script,
      tree,
      baseCommit,
      branch,
      copies,
      path,
      refs,
      await gitSettingsDigest(this.store),
      surroundingsOf(sandbox),
    ]);
    let isMadeHere = false as boolean;
    const own = await obtain(
      'tree',
      key,
      ({ files, home }) => {
        isMadeHere = true;
        return slot.capture(files, () =>
          this.runForLayer(
            { key, script, cwd: slot.projectDirectory, controls, isQuiet: true, askedAt },
            { checkout: slot.root, setupHomes, keptHome: home },
          ),
        );
      },
      signal,
    );
    if (!isMadeHere) await slot.apply(own);
    if (recipe.doubted) this.needingSource.add(recipe.doubted);
    return [...setupHomes, own.home];
  }

  /** A workspace gets a copy of the dependencies, and runs the rest itself. `homes` keeps what that leaves in HOME. */
  async prepareWorkspace(root: string, homes: string, request: SetupRequest): Promise<void> {
    const { preparation, controls, askedAt } = request;
    const cwd = join(root, preparation.subdirectory);
    const say = (line: string): void => controls.onOutput('stderr', controls.redactor.redact(`${line}\n`));
    await copyListed(cwd, preparation, say);
    const { layer, script } = await this.recipe(request, 'workspace');
    const [shared, own] = setupHomesIn(homes);
    await removeAll(homes);
    await mkdir(homes, { recursive: true });
    if (layer) {
      await this.copyLayer(layer, root, shared, request);
      say('Copied the dependencies, which are installed once for these manifests.');
    }
    if (script === null) return;
    // What it makes at the workspace's own path also works outside the sandbox, in an editor or `countersign exec`.
    const checkoutAt = layer ? 'both' : 'own';
    await this.runner.run(
      { key: root, script, cwd, controls, isQuiet: false, askedAt },
      { checkout: root, checkoutAt, setupHomes: [shared], keptHome: own },
    );
  }

  private async runForLayer(call: SetupCall, place: SetupPlace): Promise<void> {
    await this.runner.run(call, place);
    if (!call.controls.sandbox?.backend?.hasOverlays) await dropDownloads(place.keptHome);
  }

  private async copyLayer(layer: Layer, root: string, home: string, request: SetupRequest): Promise<void> {
    const { files, controls } = request;
    const paths: string[] = [];
    await placeLayer(layer, root, trackedPaths(files), layer.made, (path) => {
      paths.push(path);
      return Promise.resolve();
    });
    const left = await this.spare.take(layer, paths, root, home);
    if (left.length > 0) {
      // In the sandbox, since an agent at work there could swap a folder for a link, and so have us write anywhere.
      const result = await runCommand({
        ...controls,
        sandbox: controls.sandbox?.with({ checkout: root, readable: [layer.files], network: 'deny' }),
        command: replacingCommand(layer.files, left),
        cwd: root,
      });
      if (!succeeded(result)) throw new SetupFailure(result);
    }
    if (!existsSync(home) && existsSync(layer.home)) await linkAll(layer.home, home);
    this.spare.prepare(layer);
  }
}
