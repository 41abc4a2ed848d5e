import { boundedOutput, OUTPUT_LENGTH, type ToolOutcome } from '@countersign/agents';
import { plainText, statusInWords } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { z } from 'zod';
import { ChecksService } from '../../../change/validations/checks.service';
import { ReportsService } from '../../../change/validations/reports.service';
import type { ValidationEntity } from '../../../change/validations/validation.entity';
import { labelOf, ValidationsService } from '../../../change/validations/validations.service';
import { defineTool, failure, sessionIdOf, success, type ToolCall } from '../tool';
import { ToolRegistry } from '../tool-registry';

const SHORTEST_EXCERPT = 1000;

@Injectable()
export class RunChecksTool implements OnModuleInit {
  constructor(
    private readonly checks: ChecksService,
    private readonly validations: ValidationsService,
    private readonly testReports: ReportsService,
    private readonly registry: ToolRegistry,
  ) {}

  onModuleInit(): void {
    this.registry.add(
      defineTool({
        name: 'run_checks',
        description:
          "Runs the project's checks on the work so far, and gives the failing tests or the output of those that fail.",
        access: 'write',
        repeatable: true,
        input: z.object({
          check: z
            .string()
            .min(1)
            .nullish()
            .describe('One check by name. Default: all that the change needs.'),
        }),
        run: ({ check }, call) => this.run(check, call),
      }),
    );
  }

  private async run(check: string | null | undefined, call: ToolCall): Promise<ToolOutcome> {
    let ended = await this.runOnce(check, call);
    // What the commit hooks rewrote is a new checkpoint, and that is the one to judge.
    if (ended.some(({ kind, status }) => kind === 'HOOKS' && status === 'STALE')) {
      ended = await this.runOnce(check, call);
    }
    if (ended.length === 0) return success('No check applies, so nothing was verified.');
    const failed = ended.filter(({ status }) => status !== 'PASSED').length;
    const share = Math.max(SHORTEST_EXCERPT, Math.floor(OUTPUT_LENGTH / (failed + 1)));
    const reports = await Promise.all(ended.map((validation) => this.report(validation, share)));
    return (failed > 0 ? failure : success)(reports.join('\n'));
  }

  private async runOnce(check: string | null | undefined, call: ToolCall): Promise<ValidationEntity[]> {
    const queued = await this.checks.run({ sessionId: sessionIdOf(call), check, force: false });
    try {
      return await Promise.all(queued.map((one) => this.validations.finished(one, call.signal)));
    } catch (error) {
      for (const { id } of queued) await this.validations.cancel(id);
      throw error;
    }
  }

  private async report(validation: ValidationEntity, length: number): Promise<string> {
    const { status, error } = validation;
    const verdict = `${labelOf(validation)}: ${statusInWords(status)}.`;
    if (status === 'PASSED') return verdict;
    if (validation.machineFault)
      return `${verdict} A person must mend the machine; no change will. ${error ?? ''}`;
    const output = boundedOutput(plainText(await this.testReports.forPrompt(validation)), length);
    return [verdict, error, output.trimEnd()].filter(Boolean).join('\n');
  }
}
