import { copiedSecrets, PlainText, registrySecrets } from '@countersign/workspace';
import { CountersignError, Redactor, secretsInEnvironment } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { Redaction } from '../../platform/redaction';
import { ProjectEntity } from '../projects/project.entity';
import { ProjectsService } from '../projects/projects.service';
import { preparationFor, RulesService, type Rules } from '../projects/rules.service';
import { StoresService } from '../projects/stores.service';
import { passedOn } from '../sandbox/rules-wishes';
import { SessionsService } from './sessions.service';

interface Known {
  /** A value stays known after its file has changed, since a workspace may hold the older copy. */
  readonly given: Set<string>;
  readonly plainText: PlainText;
  latest?: { count: number; ofServer: Redactor; redactor: Redactor };
}

/** The files that some work is about. A session is one, and so is a validation. */
interface Files {
  baseCommit: string;
  tree: string;
}

/** The one redactor of each project: it knows the server's secrets, those that `copy` brings in, and the encrypted files. */
@Injectable()
export class ProjectSecrets {
  private readonly byProject = new Map<string, Known>();

  constructor(
    private readonly redaction: Redaction,
    private readonly projects: ProjectsService,
    private readonly rules: RulesService,
    private readonly sessions: SessionsService,
    private readonly stores: StoresService,
  ) {}

  /** `inUse`: the rules whose copies the work can meet. The same object serves until it has more to know. */
  async redactorOf(project: ProjectEntity, inUse: readonly Rules[], files?: Files): Promise<Redactor> {
    const { redactor, refusal } = await this.learn(project, inUse, files);
    if (refusal) throw refusal;
    return redactor;
  }

  /** With a `refusal`, the redactor is good for a search, but not for what is stored or sent. */
  async learn(
    project: ProjectEntity,
    inUse: readonly Rules[],
    files?: Files,
  ): Promise<{ redactor: Redactor; refusal: CountersignError | null }> {
    const known: Known = this.byProject.get(project.id) ?? { given: new Set(), plainText: new PlainText() };
    this.byProject.set(project.id, known);
    const { given, plainText } = known;
    // A `copy` that cannot be read brings nothing in, and is reported by setup.
    const read = (rules: Rules): Promise<string[]> =>
      copiedSecrets(preparationFor(project, rules)).catch(() => []);
    const found = [
      ...(await Promise.all(inUse.map(read))).flat(),
      ...registrySecrets(),
      ...inUse.flatMap(passedSecrets),
    ];
    for (const secret of found) given.add(secret);
    let refusal: CountersignError | null = null;
    try {
      const store = await this.stores.of(project);
      for (const { commit } of inUse) if (commit) refusal = (await plainText.learn(store, commit)) ?? refusal;
      if (files) refusal = (await plainText.learn(store, files.baseCommit, files.tree)) ?? refusal;
    } catch (error) {
      // What a damaged store cannot give, no command can read either.
      if (!(error instanceof CountersignError)) throw error;
    }

    const { ofServer } = this.redaction;
    const count = given.size + plainText.secrets.size;
    if (known.latest?.ofServer !== ofServer || known.latest.count !== count)
      known.latest = { count, ofServer, redactor: ofServer.withSecrets([...given, ...plainText.secrets]) };
    return { redactor: known.latest.redactor, refusal };
  }

  /** All that the work stores or sends goes through the project's redactor. */
  async within<T>(
    { projectId, sessionId }: { projectId: string; sessionId: string | null },
    work: () => T | Promise<T>,
  ): Promise<T> {
    const project = await this.projects.get(projectId);
    const session = sessionId === null ? undefined : await this.sessions.get(sessionId);
    return this.redaction.within(
      await this.redactorOf(project, [await this.rules.inForce(project, session)], session),
      work,
    );
  }

  async withinSession<T>(sessionId: string, work: () => Promise<T>): Promise<T> {
    const { id, projectId } = await this.sessions.get(sessionId);
    return this.within({ projectId, sessionId: id }, work);
  }
}

/** However harmless their variables sound. */
function passedSecrets(rules: Rules): string[] {
  return passedOn(rules).flatMap(({ from }) => secretsInEnvironment({ API_KEY: process.env[from] }));
}
