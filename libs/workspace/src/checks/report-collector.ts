import { constants } from 'node:fs';
import { glob, lstat, open, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { isTestReport, messageOf, readReport, type ReportSource, type TestReport } from '@countersign/core';
import type { RunControls } from '../commands';
import { pathInside } from './files';
import type { Slot } from './slot';

const MOST_FILES = 2000;
const MOST_BYTES = 20 * 2 ** 20;
const USUAL_PLACES = [
  '{junit*,TEST-*,test-results,test-report,report,results}.xml',
  '{reports,test-reports,test-results,target/nextest}/**/*.xml',
  '{build,coverage,out}/junit*.xml',
  '{.,*}/build/test-results/**/*.xml',
  '{.,*}/target/{surefire,failsafe}-reports/TEST-*.xml',
];

/** Gathers the test report of one command: from the files that it writes, or else from TAP on its output. */
export class ReportCollector {
  private readonly stdout: string[] = [];
  private before: ReadonlyMap<string, bigint> = new Map();

  constructor(
    private readonly slot: Slot,
    private readonly controls: RunControls,
    private readonly pattern: string | undefined,
  ) {}

  /** Notes the files that are there already, which are no report of this command. Run it with the result. */
  async start(): Promise<RunControls> {
    this.before = await this.candidates().catch(() => new Map<string, bigint>());
    return {
      ...this.controls,
      onOutput: (stream, text) => {
        if (stream === 'stdout') this.stdout.push(text);
        this.controls.onOutput(stream, text);
      },
    };
  }

  /** Null when the command has none and none was promised. Never rejects. */
  async collect(droppedBytes: number): Promise<TestReport | null> {
    const sources: ReportSource[] = [];
    const faults: string[] = [];
    await this.readFiles(sources).catch((error: unknown) => faults.push(messageOf(error)));
    if (sources.length + faults.length === 0) {
      const text = this.stdout.join('');
      if (isTestReport(text)) {
        sources.push({ name: 'The output', text });
        if (droppedBytes > 0) faults.push('The middle of the output was dropped, with its tests.');
      } else if (this.pattern === undefined) return null;
      else faults.push(`The command wrote no report at ${this.pattern}.`);
    }
    const { projectDirectory, subdirectory, files } = this.slot;
    return readReport(sources, {
      directory: this.controls.sandbox?.hasOwnPaths
        ? this.controls.sandbox.inside(projectDirectory)
        : await realpath(projectDirectory).catch(() => projectDirectory),
      subdirectory,
      files,
      faults,
      redact: (text) => this.controls.redactor.redact(text),
    });
  }

  private async readFiles(sources: ReportSource[]): Promise<void> {
    let room = MOST_BYTES;
    for (const [name, changedAt] of await this.candidates()) {
      if (this.before.get(name) === changedAt) continue;
      const content = await this.read(name, room);
      room -= content.length;
      const text = content.toString();
      if (this.pattern !== undefined || isTestReport(text)) sources.push({ name, text });
    }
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
        throw new Error(`Reports are read up to ${MOST_BYTES / 2 ** 20} MB, and ${name} goes beyond that.`);
      }
      return await file.readFile();
    } finally {
      await file.close();
    }
  }

  /** Regular files by path, each with the time of its last change. */
  private async candidates(): Promise<Map<string, bigint>> {
    const cwd = this.slot.projectDirectory;
    const found: [string, bigint][] = [];
    for await (const name of glob(this.pattern ?? USUAL_PLACES, { cwd, exclude: ['**/node_modules/**'] })) {
      const stats = await lstat(join(cwd, name), { bigint: true });
      if (stats.isFile()) found.push([name, stats.ctimeNs]);
      if (found.length > MOST_FILES) throw new Error(`More than ${MOST_FILES} files look like reports.`);
    }
    return new Map(found.sort(([a], [b]) => a.localeCompare(b)));
  }
}
