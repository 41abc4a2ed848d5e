import path from 'node:path';
import { CountersignError, shortId, withFiles, withSessionTrailer } from '@countersign/core';
import {
  CheckCheckouts,
  findHooks,
  prepareDirectory,
  readIfPresent,
  replaceFile,
  succeeded,
  type CheckoutRequest,
  type CheckResult,
  type RunControls,
} from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { ProjectsService } from '../../base/projects/projects.service';
import { OWN_BRANCHES, preparationFor, type Rules, RulesService } from '../../base/projects/rules.service';
import { StoresService } from '../../base/projects/stores.service';
import { SandboxService } from '../../base/sandbox/sandbox.service';
import { ProjectSecrets } from '../../base/sessions/project-secrets';
import { SessionsService } from '../../base/sessions/sessions.service';
import { Redaction } from '../../platform/redaction';
import { ServerConfig } from '../../platform/server-config';
import { snapshotOf } from '../checkpoints/checkpoints.service';
import { WorkspacesService } from '../checkpoints/workspaces.service';
import { hooksFingerprint } from '../gate/assessments.service';
import type { ValidationEntity } from './validation.entity';

/** For hooks, when the user has no identity. The landing then asks for one. */
const STAND_IN = { name: 'Countersign', email: 'countersign@localhost' };

type Io = Pick<RunControls, 'signal' | 'onOutput'>;

export type ExecutionResult = CheckResult & { message?: string; retriedFor?: string[] | null };

/** Runs a validation's command in the right checkout. It records nothing. */
@Injectable()
export class ValidationExecutor {
  private readonly checkoutsByProject = new Map<string, CheckCheckouts>();

  constructor(
    private readonly config: ServerConfig,
    private readonly redaction: Redaction,
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly rules: RulesService,
    private readonly secrets: ProjectSecrets,
    private readonly sessions: SessionsService,
    private readonly sandbox: SandboxService,
    private readonly workspaces: WorkspacesService,
  ) {}

  async execute(validation: ValidationEntity, io: Io): Promise<ExecutionResult> {
    const project = await this.projects.get(validation.projectId);
    const result = await this.run(validation, project, io);
    // Someone may take these edits on another machine.
    if (result.changed) await this.stores.keepTree(project, result.changed.tree, [validation.commit]);
    return result;
  }

  /** Whether this setup has passed in the workspace that is on this disk. */
  async hasPrepared({ sessionId, setupKey }: ValidationEntity): Promise<boolean> {
    return (await readIfPresent(this.setupKeyFile(sessionId)))?.toString() === setupKey;
  }

  private async run(validation: ValidationEntity, project: ProjectEntity, io: Io): Promise<ExecutionResult> {
    const { sessionId } = validation;
    // A check's checkout is chosen later, and the sandbox is then moved around that one.
    const directory = this.workspaces.directory({ id: sessionId });
    const rules = await this.rules.inFolder(project, validation.rulesCommit, validation.rulesFolder);
    const request: CheckoutRequest = {
      checkpoint: snapshotOf(validation),
      baseCommit: validation.baseCommit,
      branch: await this.branchOf(sessionId, project, rules),
      preparation: preparationFor(project, rules),
      controls: {
        ...io,
        timeoutMs: validation.timeoutMs,
        redactor: await this.secrets.redactorOf(project, [rules]),
        hiddenVariables: this.config.hiddenVariables,
        outputLimitBytes: this.config.limits.outputBytes,
        sandbox: await this.sandbox.for({ project, directory, sessionId, rules }),
      },
    };
    if (validation.kind === 'SETUP') return this.prepareWorkspace(validation, request);
    if (validation.kind === 'HOOKS') return this.runHooks(validation, project, request);
    const { sealedCommand, files, check } = validation;
    const command = sealedCommand === null ? validation.command : this.redaction.unseal(sealedCommand);
    const checkouts = await this.checkoutsOf(project);
    return checkouts.run({
      ...request,
      command: files ? withFiles(command, files) : command,
      report: rules.config.checks.find(({ name }) =>
        [name, `${rules.folder || '.'}/${name}`].includes(check ?? ''),
      )?.report,
    });
  }

  async checkoutsOf(project: ProjectEntity): Promise<CheckCheckouts> {
    const store = await this.stores.of(project);
    const checkouts =
      this.checkoutsByProject.get(project.id) ??
      new CheckCheckouts({
        store,
        directory: this.config.dataFolder.path('checkouts', project.id),
        maxNewFileBytes: this.config.limits.newFileBytes,
      });
    this.checkoutsByProject.set(project.id, checkouts);
    return checkouts;
  }

  /** The branch that the commit will be made on. Hooks that keep commits off a protected one must see it. */
  private async branchOf(sessionId: string, project: ProjectEntity, rules: Rules): Promise<string> {
    const { targetBranch } = await this.sessions.get(sessionId);
    const isProposed =
      rules.config.landing === 'pull-request' ||
      (await this.stores.forgeHead(project, targetBranch)) !== null;
    return isProposed ? `${OWN_BRANCHES}${shortId(sessionId)}` : targetBranch;
  }

  private async prepareWorkspace(
    { sessionId, setupKey }: ValidationEntity,
    { preparation, controls }: CheckoutRequest,
  ): Promise<ExecutionResult> {
    // Setup takes minutes, and edits may go on meanwhile.
    const directory = await this.workspaces.hold(sessionId, ({ session }) =>
      Promise.resolve(path.join(this.workspaces.directory(session), preparation.subdirectory)),
    );
    const sandbox = controls.sandbox?.with({ checkoutAt: 'own' });
    const result = await prepareDirectory(directory, preparation, { ...controls, sandbox });
    if (succeeded(result)) await replaceFile(this.setupKeyFile(sessionId), setupKey);
    return { ...result, setupFailed: false, changed: null };
  }

  private setupKeyFile(id: string): string {
    return path.join(this.workspaces.stateDirectory({ id }), 'setup-key');
  }

  private async runHooks(
    validation: ValidationEntity,
    project: ProjectEntity,
    request: CheckoutRequest,
  ): Promise<ExecutionResult> {
    const session = await this.sessions.get(validation.sessionId);
    const repository = await this.stores.repository(project);
    const hooks = await findHooks({
      repository,
      store: await this.stores.of(project),
      baseCommit: validation.baseCommit,
    });
    if (!hooks || hooksFingerprint(hooks, session) !== validation.fingerprint) {
      throw new CountersignError(
        'STALE',
        'The hooks, the base or the commit message changed meanwhile. Run the checks again.',
      );
    }
    const message = withSessionTrailer(session.commitMessage, session.id);
    return (await this.checkoutsOf(project)).runHooks({
      ...request,
      hooks,
      message,
      identity: (await repository.identity()) ?? STAND_IN,
    });
  }
}
