import {
  CountersignError,
  heldOutFailure,
  neededChecks,
  readReport,
  type CheckDefinition,
  shortId,
  withFiles,
  withSessionTrailer,
} from '@countersign/core';
import {
  CheckCheckouts,
  findHooks,
  readIfPresent,
  replaceFile,
  setupKeyFile,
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
import { HomesService } from '../../base/sandbox/homes.service';
import { SandboxService } from '../../base/sandbox/sandbox.service';
import { ProjectSecrets } from '../../base/sessions/project-secrets';
import { SessionsService } from '../../base/sessions/sessions.service';
import { Redaction } from '../../platform/redaction';
import { ServerConfig } from '../../platform/server-config';
import { runAside } from '../../platform/threads';
import { snapshotOf } from '../checkpoints/checkpoints.service';
import { WorkspacesService } from '../checkpoints/workspaces.service';
import { copiesOf, hooksFingerprint } from '../gate/assessments.service';
import { blameMachine } from './machine-blame';
import type { ValidationOrder } from './validation-queue';
import type { ValidationEntity } from './validation.entity';

/** For hooks, when the user has no identity. The landing then asks for one. */
const STAND_IN = { name: 'Countersign', email: 'countersign@localhost' };

type Io = Pick<RunControls, 'signal' | 'onOutput'>;

/** What is to be run. A validation is one. */
export type Execution = ValidationOrder &
  Pick<ValidationEntity, 'variant' | 'sealedCommand' | 'files' | 'createdAt'> & { isBackground?: boolean };

export type ExecutionResult = CheckResult & {
  message?: string;
  retriedFor?: string[] | null;
  heldOutFailures?: number;
};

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
    private readonly homes: HomesService,
    private readonly sandbox: SandboxService,
    private readonly workspaces: WorkspacesService,
  ) {}

  async execute(validation: Execution, io: Io): Promise<ExecutionResult> {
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

  private async run(validation: Execution, project: ProjectEntity, io: Io): Promise<ExecutionResult> {
    const { sessionId } = validation;
    // A check's checkout is chosen later, and the sandbox is then moved around that one.
    const directory = this.workspaces.directory({ id: sessionId });
    const rules = await this.rules.inFolder(project, validation.rulesCommit, validation.rulesFolder);
    const sandbox = await this.sandbox.for({ project, directory, sessionId, rules, tree: validation.tree });
    const { lack } = await this.sandbox.requireInputs(project, rules, validation.tree, sandbox);
    const request: CheckoutRequest = {
      askedAt: validation.createdAt,
      checkpoint: snapshotOf(validation),
      baseCommit: validation.baseCommit,
      branch: await this.branchOf(validation),
      preparation: preparationFor(project, rules),
      controls: {
        ...io,
        timeoutMs: validation.timeoutMs,
        redactor: await this.secrets.redactorOf(project, [rules], validation),
        hiddenVariables: this.config.hiddenVariables,
        outputLimitBytes: this.config.limits.outputBytes,
        sandbox,
      },
    };
    if (lack !== null) io.onOutput('stderr', `${lack}\n`);
    const result = await this.runIn(validation, project, rules, request);
    return blameMachine(result, {
      kind: validation.kind,
      lack,
      request,
      store: await this.stores.of(project),
      runAgain: (onBase) => this.runIn(validation, project, rules, onBase),
      runSetup: async (onBase) => (await this.checkoutsOf(project)).run({ ...onBase, command: 'true' }),
    });
  }

  private async runIn(
    validation: Execution,
    project: ProjectEntity,
    rules: Rules,
    request: CheckoutRequest,
  ): Promise<ExecutionResult> {
    if (validation.kind === 'SETUP') return this.prepareWorkspace(validation, project, request);
    if (validation.kind === 'HOOKS') return this.runHooks(validation, project, rules, request);
    const { sealedCommand, files, check, isBackground } = validation;
    const command = sealedCommand === null ? validation.command : this.redaction.unseal(sealedCommand);
    const checkouts = await this.checkoutsOf(project);
    const { checks, services } = rules.config;
    const definition = checks.find(({ name }) =>
      [name, `${rules.folder || '.'}/${name}`].includes(check ?? ''),
    );
    const needs = definition ? neededChecks(checks, definition) : [];
    const servicesOf = (one?: CheckDefinition): typeof services =>
      services.filter(({ name }) => one?.services?.includes(name));
    const run = {
      ...request,
      ...(files && definition?.runFiles
        ? { command: withFiles(command, files) }
        : { command, testFiles: files }),
      isBackground,
      expectsFailures: validation.variant?.endsWith('CONTROL'),
      report: definition?.report,
      needs: needs.map((need) => ({ ...need, services: servicesOf(need) })),
      services: servicesOf(definition),
    };
    const heldOut =
      validation.kind === 'CHECK' &&
      definition &&
      (await this.sandbox.heldOutFolder(project, rules, definition.name));
    const result = await checkouts.run(run);
    if (!heldOut || result.outcome !== 'exited' || result.setupFailed || result.machineFault) return result;
    const second = await checkouts.runHeldOut(run, heldOut);
    if (second.outcome === 'cancelled') return { ...result, outcome: 'cancelled', exitCode: null };
    const failure = heldOutFailure(result, second);
    request.controls.onOutput('stderr', `\n${failure?.message ?? 'No held-out test failed.'}\n`);
    return failure ? { ...result, heldOutFailures: failure.count, error: failure.message } : result;
  }

  async checkoutsOf(project: ProjectEntity): Promise<CheckCheckouts> {
    const store = await this.stores.of(project);
    const checkouts =
      this.checkoutsByProject.get(project.id) ??
      new CheckCheckouts({
        store,
        directory: this.config.dataFolder.path('checkouts', project.id),
        maxNewFileBytes: this.config.limits.newFileBytes,
        readReport: (sources, ...rest) =>
          runAside(
            sources.reduce((sum, { text }) => sum + text.length, 0),
            readReport,
            sources,
            ...rest,
          ),
      });
    this.checkoutsByProject.set(project.id, checkouts);
    return checkouts;
  }

  /** The branch that the commit will be made on. Hooks that keep commits off a protected one must see it. */
  async branchOf({ sessionId, projectId, rulesCommit, rulesFolder }: Execution): Promise<string> {
    const { targetBranch } = await this.sessions.get(sessionId);
    const project = await this.projects.get(projectId);
    const rules = await this.rules.inFolder(project, rulesCommit, rulesFolder);
    const isProposed =
      rules.config.landing === 'pull-request' ||
      (await this.stores.forgeHead(project, targetBranch)) !== null;
    return isProposed ? `${OWN_BRANCHES}${shortId(sessionId)}` : targetBranch;
  }

  private async prepareWorkspace(
    { sessionId, setupKey }: Execution,
    project: ProjectEntity,
    request: CheckoutRequest,
  ): Promise<ExecutionResult> {
    // Setup takes minutes, and edits may go on meanwhile.
    const root = await this.workspaces.hold(sessionId, ({ session }) =>
      Promise.resolve(this.workspaces.directory(session)),
    );
    const checkouts = await this.checkoutsOf(project);
    const result = await checkouts.prepareWorkspace(root, this.homes.ofSetup(sessionId), request);
    if (succeeded(result)) await replaceFile(this.setupKeyFile(sessionId), setupKey);
    return result;
  }

  private setupKeyFile(id: string): string {
    return setupKeyFile(this.workspaces.stateDirectory({ id }));
  }

  private async runHooks(
    validation: Execution,
    project: ProjectEntity,
    rules: Rules,
    request: CheckoutRequest,
  ): Promise<ExecutionResult> {
    const session = await this.sessions.get(validation.sessionId);
    const repository = await this.stores.repository(project);
    const hooks = await findHooks({
      repository,
      store: await this.stores.of(project),
      baseCommit: validation.baseCommit,
    });
    if (
      !hooks ||
      hooksFingerprint(hooks, session, rules, await copiesOf(project, rules)) !== validation.fingerprint
    ) {
      throw new CountersignError(
        'STALE',
        'The hooks, the base, a copied file or the commit message changed meanwhile. Run the checks again.',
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
