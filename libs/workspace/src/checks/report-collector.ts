import { constants } from 'node:fs';
import { lstat, mkdtemp, open, realpath } from 'node:fs/promises';
import { join, relative } from 'node:path';
import {
  isTestReport,
  messageOf,
  type readReport,
  type ReportSource,
  type TestReport,
} from '@countersign/core';
import { glob } from 'tinyglobby';
import { commandEnvironment, type CommandOptions, type RunControls } from '../commands';
import { pathInside } from './files';
import { ReportPipe } from './report-pipe';
import {
  installListeners,
  listenerVariables,
  type Manner,
  PYTEST_REPORT,
  RESULTS_FOLDER,
} from './runner-listeners';
import type { Slot } from './slot';

const MOST_FILES = 2000;
const MOST_BYTES = 20 * 2 ** 20;
/** In the checkout, so that the command can reach it, and where no linter or `git status` looks. */
const LISTENERS = '.git/countersign';
/** No listener and no output tells of these tests a second time. */
const JVM_PLACES = ['', '*/', '*/*/'].flatMap((module) => [
  `${module}build/test-results/**/*.xml`,
  `${module}target/{surefire,failsafe}-reports/TEST-*.xml`,
]);
const USUAL_PLACES = [
  '{junit*,TEST-*,test-results,test-report,report,results}.xml',
  '{reports,test-reports,test-results}/**/*.xml',
  'target/nextest/**/*.xml',
  '{build,coverage,out}/junit*.xml',
];

/** Gathers the test report of one command: from our listeners, its output and the files that it writes. */
export class ReportCollector {
  private readonly stdout: string[] = [];
  private before: ReadonlyMap<string, bigint> = new Map();
  private readonly faults: string[] = [];
  private room = MOST_BYTES;
  private pipe: ReportPipe | undefined;
  private readonly piped: ReportSource[] = [];

  constructor(
    private readonly slot: Slot,
    private readonly controls: RunControls,
    private readonly pattern: string | undefined,
    private readonly readSources: typeof readReport,
  ) {}

  /** Notes the files that are there already, which are no report of this command. Run it with the result. */
  async start(
    env: Record<string, string>,
    manner: Manner,
  ): Promise<RunControls & Pick<CommandOptions, 'env'>> {
    const places = this.pattern === undefined ? [...USUAL_PLACES, ...JVM_PLACES] : [this.pattern];
    this.before = await this.candidates(places).catch(() => new Map<string, bigint>());
    return {
      ...this.controls,
      ...(this.pattern === undefined ? await this.listen(env, manner) : { env }),
      onOutput: (stream, text) => {
        if (stream === 'stdout') this.stdout.push(text);
        this.controls.onOutput(stream, text);
      },
    };
  }

  /** Call it once the command has ended, however that was. */
  async stopListening(): Promise<void> {
    const texts = await this.pipe?.close();
    if (texts === null) this.faults.push(tooLarge('that of pytest'));
    this.piped.push(...(texts ?? []).map((text) => ({ name: 'The report of pytest', text })));
  }

  /** Null when the command has none and none was promised. Never rejects. */
  async collect(droppedBytes: number): Promise<TestReport | null> {
    const { pattern, faults } = this;
    const sources = pattern === undefined ? await this.discover(droppedBytes) : await this.written([pattern]);
    if (pattern !== undefined && sources.length + faults.length === 0) {
      sources.push(...this.printed(droppedBytes));
      if (sources.length === 0) faults.push(`The command wrote no report at ${pattern}.`);
    }
    if (sources.length + faults.length === 0) return null;
    const { projectDirectory, subdirectory, files } = this.slot;
    const context = {
      directory: this.controls.sandbox?.isAtFixedPath
        ? this.controls.sandbox.inside(projectDirectory)
        : await realpath(projectDirectory).catch(() => projectDirectory),
      subdirectory,
      files,
      faults,
    };
    return this.readSources(sources, context, this.controls.redactor);
  }

  private async listen(
    env: Record<string, string>,
    manner: Manner,
  ): Promise<Pick<CommandOptions, 'env' | 'sandbox'>> {
    const { sandbox, hiddenVariables } = this.controls;
    const { root, directory, files } = this.slot;
    const own = join(root, LISTENERS);
    const environment = sandbox?.environment(env) ?? commandEnvironment(env, hiddenVariables);
    await installListeners(own, environment);
    // Beside the checkout, since what copies a folder may refuse a pipe.
    const pytestFolder = files.some((path) => path.endsWith('.py'))
      ? await mkdtemp(join(directory, 'pytest-'))
      : null;
    if (pytestFolder) this.pipe = await ReportPipe.open(join(pytestFolder, PYTEST_REPORT), MOST_BYTES);
    const folder = sandbox?.inside(own) ?? own;
    return {
      env: { ...env, ...listenerVariables({ folder, pytestFolder }, environment, manner) },
      sandbox: sandbox?.with({ writable: pytestFolder ? [pytestFolder] : [] }),
    };
  }

  /** What a runner told a listener, it may also have printed as TAP, or written for the project's own use. */
  private async discover(droppedBytes: number): Promise<ReportSource[]> {
    const { projectDirectory, root } = this.slot;
    const results = join(relative(projectDirectory, root), LISTENERS, RESULTS_FOLDER, '*');
    const heard = [...this.piped, ...(await this.written([results]))];
    const told = [...heard, ...this.printed(droppedBytes, heard.length > 0)];
    return [
      ...told,
      ...(await this.written(told.length > 0 ? JVM_PLACES : [...USUAL_PLACES, ...JVM_PLACES])),
    ];
  }

  private printed(droppedBytes: number, withoutTap = false): ReportSource[] {
    const source = { name: 'The output', text: this.stdout.join(''), withoutTap };
    if (!isTestReport(source.text, withoutTap)) return [];
    if (droppedBytes > 0) this.faults.push('The middle of the output was dropped, with its tests.');
    return [source];
  }

  private async written(places: readonly string[]): Promise<ReportSource[]> {
    const sources: ReportSource[] = [];
    try {
      for (const [name, changedAt] of await this.candidates(places)) {
        if (this.before.get(name) === changedAt) continue;
        const content = await this.read(name, this.room);
        this.room -= content.length;
        const text = content.toString();
        if (this.pattern !== undefined || isTestReport(text)) sources.push({ name, text });
      }
    } catch (error) {
      this.faults.push(messageOf(error));
    }
    return sources;
  }

  /** The server may read more than the command can, so a link must not lead it out of the checkout. */
  private async read(name: string, room: number): Promise<Buffer> {
    const path = await realpath(join(this.slot.projectDirectory, name));
    if (pathInside(await realpath(this.slot.root), path) === null) {
      throw new Error(`${name} lies outside the checkout, so it was not read.`);
    }
    const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      if ((await file.stat()).size > room) {
        throw new Error(tooLarge(name));
      }
      return await file.readFile();
    } finally {
      await file.close();
    }
  }

  /** Regular files by path, each with the time of its last change. */
  private async candidates(places: readonly string[]): Promise<Map<string, bigint>> {
    const cwd = this.slot.projectDirectory;
    const found: [string, bigint][] = [];
    const options = { cwd, ignore: '**/node_modules/**', expandDirectories: false };
    for (const name of await glob(places, options)) {
      const stats = await lstat(join(cwd, name), { bigint: true });
      if (stats.isFile()) found.push([name, stats.ctimeNs]);
      if (found.length > MOST_FILES) throw new Error(`More than ${MOST_FILES} files look like reports.`);
    }
    return new Map(found.sort(([a], [b]) => a.localeCompare(b)));
  }
}

function tooLarge(name: string): string {
  return `Reports are read up to ${MOST_BYTES / 2 ** 20} MB, and ${name} goes beyond that.`;
}
