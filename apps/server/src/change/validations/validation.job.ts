import {
  formatDuration,
  isUnderWay,
  messageOf,
  reportedFailures,
  type ValidationStatus,
} from '@countersign/core';
import { isMachineFault } from '@countersign/workspace';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { SandboxService } from '../../base/sandbox/sandbox.service';
import { rethrowOutage } from '../../platform/database/outage';
import { Jobs } from '../../platform/jobs/jobs';
import { Redaction } from '../../platform/redaction';
import { ServerConfig } from '../../platform/server-config';
import { FlakesService } from '../evidence/flakes.service';
import { BaselinesService } from './baselines.service';
import { HookEditsService } from './hook-edits.service';
import { OutputService } from './output.service';
import { ReportsService } from './reports.service';
import { SurroundingsService, withoutBranches } from './surroundings.service';
import { ValidationExecutor, type ExecutionResult } from './validation-executor';
import { VALIDATION_QUEUE } from './validation-queue';
import type { Surroundings, ValidationEntity } from './validation.entity';
import { ValidationsService } from './validations.service';

/** `surroundings`: those that the run turned out to depend on. */
type Result = ExecutionResult & { surroundings?: Surroundings };

const NOT_RUN = {
  outcome: 'error',
  exitCode: null,
  durationMs: 0,
  droppedBytes: 0,
  setupFailed: false,
  changed: null,
} as const;

@Injectable()
export class ValidationJob implements OnModuleInit {
  constructor(
    private readonly config: ServerConfig,
    private readonly jobs: Jobs,
    private readonly redaction: Redaction,
    private readonly sandbox: SandboxService,
    private readonly validations: ValidationsService,
    private readonly output: OutputService,
    private readonly reports: ReportsService,
    private readonly executor: ValidationExecutor,
    private readonly baselines: BaselinesService,
    private readonly hookEdits: HookEditsService,
    private readonly flakes: FlakesService,
    private readonly surroundings: SurroundingsService,
  ) {}

  onModuleInit(): void {
    const { validations: workers, validationsPerProject: perProject } = this.config.settings.concurrency;
    this.jobs.handle(VALIDATION_QUEUE, { workers, perProject }, ({ validationId }, signal) =>
      this.run(validationId, signal),
    );
  }

  private async run(id: string, stopping: AbortSignal): Promise<void> {
    const validation = await this.claim(id);
    if (!validation) return;
    const result = await this.execute(validation, stopping);
    // Failing the job leaves the validation to the next worker.
    if (result.outcome === 'cancelled') stopping.throwIfAborted();

    const finish = (error?: string): Promise<void> => this.finish(validation, result, error);
    if (validation.kind === 'HOOKS' && result.changed)
      await this.hookEdits.adopt(validation, result.changed.tree, finish);
    else await finish();
  }

  private async claim(id: string): Promise<ValidationEntity | null> {
    const { state: sandbox } = await this.sandbox.status();
    return this.validations.withLock(id, async (validation) => {
      if (!isUnderWay(validation.status)) return null;
      if (validation.status === 'RUNNING' && validation.kind === 'COMMAND') {
        const error = 'The server stopped while it ran. It was not repeated; run it again if that is safe.';
        await this.validations.moveTo(validation, 'ERROR', { error });
        return null;
      }
      if (validation.status === 'RUNNING') await this.validations.moveTo(validation, 'QUEUED');
      return this.validations.moveTo(validation, 'RUNNING', {
        attempt: validation.attempt + 1,
        startedAt: new Date(),
        sandbox,
      });
    });
  }

  private async execute(validation: ValidationEntity, stopping: AbortSignal): Promise<Result> {
    const over = new AbortController();
    const signal = AbortSignal.any([stopping, over.signal]);
    const writer = await this.output.writerFor(validation.id);
    // While we run it, only a cancellation can end it. If that cannot be watched, the command goes on.
    this.validations.finished(validation, signal).then(
      () => {
        over.abort();
      },
      () => undefined,
    );
    try {
      const surroundings = await this.surroundings.record(
        validation,
        await this.executor.branchOf(validation),
      );
      const io = { signal, onOutput: writer.write.bind(writer) };
      const result = await this.flakes.retrying(
        validation,
        () => this.executor.execute(validation, io),
        (text) => io.onOutput('stderr', text),
      );
      return {
        ...result,
        surroundings: result.hasReadBranches ? surroundings : withoutBranches(surroundings),
      };
    } catch (error) {
      rethrowOutage(error);
      return {
        ...NOT_RUN,
        error: messageOf(error),
        ...(isMachineFault(error) && { machineFault: { missingProgram: null } }),
      };
    } finally {
      over.abort();
      await writer.flush();
    }
  }

  private async finish(claimed: ValidationEntity, result: Result, error?: string): Promise<void> {
    const status = error === undefined ? statusOf(claimed, result) : 'FAILED';
    const baseline = status === 'FAILED' ? await this.baselines.orderFor(claimed) : null;
    await this.validations.withLock(claimed.id, async (validation) => {
      if (validation.status !== 'RUNNING' || validation.attempt !== claimed.attempt) return;
      if (result.report) await this.reports.save(validation, result.report);
      // Queued first, so that no one takes the failure for the last word.
      if (baseline) await this.baselines.add(validation.lock, baseline);
      await this.validations.moveTo(validation, status, {
        ...(result.surroundings && { surroundings: result.surroundings }),
        exitCode: result.exitCode,
        durationMs: Math.round(result.durationMs),
        droppedBytes: result.droppedBytes,
        error: this.redaction.optionalText(error ?? errorOf(validation, status, result)),
        heldOutFailures: result.heldOutFailures ?? null,
        retriedFor: result.retriedFor ?? null,
        machineFault: status === 'ERROR' && result.machineFault !== undefined,
        changedTree: result.changed?.tree ?? null,
        commitMessage: this.redaction.optionalText(result.message),
      });
    });
  }
}

function statusOf(
  { kind }: ValidationEntity,
  { outcome, exitCode, setupFailed, machineFault, changed, report, heldOutFailures }: ExecutionResult,
): ValidationStatus {
  if (outcome === 'cancelled') return 'CANCELLED';
  // Whoever wrote an ad hoc command may have named a program that no machine has.
  if (outcome === 'error' || setupFailed || (machineFault && kind !== 'COMMAND')) return 'ERROR';
  if (outcome === 'timed_out') return 'TIMED_OUT';
  if (reportedFailures(report) !== null || heldOutFailures !== undefined) return 'FAILED';
  // A hook that fixes files often exits with 1 to say so.
  if (changed && (exitCode === 0 || kind === 'HOOKS')) return 'STALE';
  return exitCode === 0 ? 'PASSED' : 'FAILED';
}

function errorOf(
  { timeoutMs }: ValidationEntity,
  status: ValidationStatus,
  { error, exitCode, report }: ExecutionResult,
): string | null {
  if (status === 'STALE') return 'It changed tracked files, so it did not judge this tree.';
  if (status === 'TIMED_OUT') return error ?? `It was stopped at its limit of ${formatDuration(timeoutMs)}.`;
  return error ?? (exitCode === 0 ? reportedFailures(report) : null);
}
