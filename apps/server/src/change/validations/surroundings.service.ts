import { isUnderWay, messageOf } from '@countersign/core';
import {
  branchesDigest,
  gitSettingsDigest,
  programsStamp,
  tagsDigest,
  toolchainsStamp,
} from '@countersign/workspace';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Mutex } from 'async-mutex';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { ProjectsService } from '../../base/projects/projects.service';
import { RulesService } from '../../base/projects/rules.service';
import { StoresService } from '../../base/projects/stores.service';
import { passedOn } from '../../base/sandbox/rules-wishes';
import { readOnce } from '../../platform/database/batched-reads';
import { Database } from '../../platform/database/database';
import { digest } from '../../platform/digest';
import { Log } from '../../platform/log';
import { Redaction } from '../../platform/redaction';
import { ServerConfig } from '../../platform/server-config';
import { Peers, type Topic } from '../../platform/team/peers';
import { type Surroundings, ValidationEntity } from './validation.entity';

const REPORT_MS = 15_000;
const DIGITS = 16;
const BRANCHES = 'branches';
const WORDS: Partial<Record<string, string>> = {
  programs: "the machine's programs or libraries",
  settings: "git's settings",
  [BRANCHES]: 'where the branches stand',
};

/** What a worker would give a check now, by project. */
type Report = Record<string, Surroundings>;
const TOPIC: Topic<Report> = { name: 'surroundings' };

const IN_USE = `
  SELECT v.project_id AS "projectId", array_agg(DISTINCT name) AS names
  FROM sessions s JOIN validations v ON v.session_id = s.id, jsonb_object_keys(v.surroundings) name
  WHERE s.status IN ('OPEN', 'LANDING') GROUP BY v.project_id`;

/**
 * The inputs of a check that neither its tree nor its rules fix. Workers can differ in them, so they are in no
 * fingerprint. A run records those of its worker, and its result counts while any worker would still give the same.
 */
@Injectable()
export class SurroundingsService implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly reporting = new Mutex();
  private reported: Report = {};
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly config: ServerConfig,
    private readonly log: Log,
    private readonly database: Database,
    private readonly redaction: Redaction,
    private readonly peers: Peers,
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly rules: RulesService,
  ) {}

  onApplicationBootstrap(): void {
    if (this.config.role !== 'server') this.refreshIn(0);
  }

  onModuleDestroy(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  /** Call it before the run, so that a change during the run outdates its result. `branch` will be checked out. */
  async record(validation: ValidationEntity, branch: string): Promise<Surroundings> {
    const { id, attempt, kind, projectId, rulesCommit, rulesFolder } = validation;
    const project = await this.projects.get(projectId);
    const rules = await this.rules.inFolder(project, rulesCommit, rulesFolder);
    // A workspace is not set up again for a tag, or for a program that only a check starts.
    const isSetup = kind === 'SETUP';
    if (!isSetup) await this.askRemote(project);
    const surroundings = await this.own(project, [
      'toolchains',
      ...(isSetup ? [] : ['programs', 'tags', 'settings', `${BRANCHES}:${branch}`]),
      ...passedOn(rules).map(({ from }) => `variable:${from}`),
    ]);
    await this.database.repository(ValidationEntity).update({ id, attempt }, { surroundings });
    await this.reporting.runExclusive(async () => {
      const known = this.reported[projectId];
      if (differences(surroundings, known).length > 0)
        await this.report({ ...this.reported, [projectId]: { ...known, ...surroundings } });
    });
    return surroundings;
  }

  /** Those of one project's validations that are under way, or whose result still counts. */
  async counting(validations: readonly ValidationEntity[]): Promise<ValidationEntity[]> {
    const changes = await this.changesSince(validations);
    return validations.filter((validation) => !changes.has(validation));
  }

  /** For each of one project's results that no longer counts, what has changed, in words. */
  async changesSince(validations: readonly ValidationEntity[]): Promise<Map<ValidationEntity, string[]>> {
    const ended = validations.filter(({ status, surroundings }) => surroundings && !isUnderWay(status));
    const projectId = ended[0]?.projectId;
    if (projectId === undefined) return new Map();
    const workers: (Surroundings | undefined)[] = [];
    const changesOf = ({ surroundings }: ValidationEntity): string[] =>
      workers
        .map((worker) => differences(surroundings ?? {}, worker))
        // With no worker at all, as during a restart, nothing is known and nothing can land.
        .toSorted((one, other) => one.length - other.length)[0] ?? [];
    const outdated = (): ValidationEntity[] => ended.filter((one) => changesOf(one).length > 0);

    if (this.config.role !== 'server') {
      const names = new Set(ended.flatMap(({ surroundings }) => Object.keys(surroundings ?? {})));
      workers.push(await this.own(await this.projects.get(projectId), [...names]));
    }
    if (workers.length === 0 || outdated().length > 0) {
      const reports = await readOnce(TOPIC.name, () => this.peers.reports(TOPIC));
      workers.push(...reports.map((report) => report[projectId]));
    }
    return new Map(outdated().map((one) => [one, changesOf(one).map(inWords)]));
  }

  private async own(project: ProjectEntity, names: readonly string[]): Promise<Surroundings> {
    const surroundings: Surroundings = {};
    for (const name of names) {
      surroundings[name] = await readOnce(`${TOPIC.name} ${project.id} ${name}`, async () =>
        digest(await this.valueOf(project, name)).slice(0, DIGITS),
      );
    }
    return surroundings;
  }

  private async valueOf(project: ProjectEntity, name: string): Promise<string> {
    const [kind, subject = ''] = name.split(':');
    if (kind === 'variable') return this.redaction.digestOfSecret(`${name} ${process.env[subject] ?? '\0'}`);
    if (kind === 'programs') return programsStamp();
    if (kind === 'toolchains') return toolchainsStamp();
    const store = await this.stores.of(project);
    if (kind === BRANCHES) return branchesDigest(store, subject);
    return kind === 'tags' ? tagsDigest(store) : gitSettingsDigest(store);
  }

  private async askRemote(project: ProjectEntity): Promise<void> {
    if (project.url === null) return;
    const store = await this.stores.of(project);
    await store.access.shared(() => store.mirror.refs({ asksRemote: true }));
  }

  private refreshIn(delayMs: number): void {
    this.timer = setTimeout(() => {
      void this.refresh()
        .catch((error: unknown) => this.noteFailure(error))
        .then(() => this.timer && this.refreshIn(REPORT_MS));
    }, delayMs).unref();
  }

  private async refresh(): Promise<void> {
    const inUse = (): Promise<{ projectId: string; names: string[] }[]> => this.database.query(IN_USE);
    // First, since no run should wait its turn to report behind a slow remote.
    for (const { projectId } of await inUse()) {
      const project = await this.projects.get(projectId);
      await this.askRemote(project).catch((error: unknown) => this.noteFailure(error));
    }
    if (!this.config.sharesDatabase) return;
    await this.reporting.runExclusive(async () => {
      const report: Report = {};
      for (const { projectId, names } of await inUse()) {
        try {
          report[projectId] = await this.own(await this.projects.get(projectId), names);
        } catch (error) {
          this.noteFailure(error);
        }
      }
      await this.report(report);
    });
  }

  private report(report: Report): Promise<void> {
    this.reported = report;
    return this.peers.report(TOPIC, '', report);
  }

  private noteFailure(error: unknown): void {
    this.log.info("A project's surroundings could not be read", { cause: messageOf(error) });
  }
}

export function withoutBranches(surroundings: Surroundings): Surroundings {
  return Object.fromEntries(
    Object.entries(surroundings).filter(([name]) => !name.startsWith(`${BRANCHES}:`)),
  );
}

function differences(then: Surroundings, now: Surroundings = {}): string[] {
  return Object.keys(then).filter((name) => then[name] !== now[name]);
}

function inWords(name: string): string {
  const [kind = ''] = name.split(':');
  return WORDS[kind] ?? `the ${name.replace(':', ' ')}`;
}
