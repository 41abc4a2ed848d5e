import { boundedOutput, type ToolOutcome } from '@countersign/agents';
import { ACTION_TRANSITIONS, isFinal, plainText, statusInWords } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { z } from 'zod';
import { UnplannedWork } from '../../agents/mcp/unplanned-work';
import {
  projectTool,
  sessionTool,
  waitAtMost,
  waitSecondsField,
  type SessionCall,
} from '../../agents/tools/served-tool';
import { defineTool, failure, sessionIdOf, success, type ToolCall } from '../../agents/tools/tool';
import { ToolRegistry } from '../../agents/tools/tool-registry';
import { SessionsService } from '../../base/sessions/sessions.service';
import { CheckpointsService } from '../../change/checkpoints/checkpoints.service';
import { digest } from '../../platform/digest';
import { ActionRecords } from './action-records';
import type { ActionRequestEntity } from './action-request.entity';
import { ActionsService } from './actions.service';

export const argumentsField = z.record(z.string(), z.unknown());

const requestSchema = z.object({
  name: z.string().min(1).describe('As list_actions gives it.'),
  arguments: argumentsField.optional().describe('A value for each argument, by name.'),
});
type RequestInput = z.output<typeof requestSchema>;

/** How agents reach actions: the built-in one through its tools, and others through MCP. */
@Injectable()
export class ActionTools implements OnModuleInit {
  constructor(
    private readonly tools: ToolRegistry,
    private readonly sessions: SessionsService,
    private readonly checkpoints: CheckpointsService,
    private readonly unplanned: UnplannedWork,
    private readonly actions: ActionsService,
    private readonly records: ActionRecords,
  ) {}

  onModuleInit(): void {
    this.tools.add(
      defineTool({
        ...projectTool({
          name: 'list_actions',
          description:
            'Lists what Countersign can do for you outside the sandbox, such as a push or a screenshot.',
          access: 'read',
          readOnly: true,
          input: {},
          run: async (_, { scope }) => ({ actions: await this.actions.list(scope.projectId) }),
        }),
        repeatable: true,
        input: z.object({}),
        run: async (_, { scope }) => success(JSON.stringify(await this.actions.list(scope.projectId))),
      }),
      defineTool({
        ...sessionTool({
          name: 'request_action',
          description:
            'Has Countersign perform an action, once the policy or a person approves. Change no file while you wait: that withdraws the request.',
          access: 'write',
          input: { ...requestSchema.shape, waitSeconds: waitSecondsField },
          run: async (input, call) =>
            this.report(await this.requestOverMcp(input, call), input.waitSeconds, call),
        }),
        repeatable: true,
        input: requestSchema,
        run: (input, call) => this.requestAndWait(input, call),
      }),
      sessionTool({
        name: 'read_action',
        description: 'Goes on waiting for a request_action that gave finished: false.',
        access: 'read',
        readOnly: true,
        input: { requestId: z.string().min(1), waitSeconds: waitSecondsField },
        run: async ({ requestId, waitSeconds }, call) =>
          this.report(await this.records.get(requestId, call.session.id), waitSeconds, call),
      }),
    );
  }

  private async requestAndWait(input: RequestInput, call: ToolCall): Promise<ToolOutcome> {
    const { runId, workPackageId } = call.scope;
    const request = await this.actions.request({
      ...input,
      sessionId: sessionIdOf(call),
      key: digest(call.key),
      asker: { runId, workPackageId, turnId: call.turnId ?? null },
      mayAsk: call.mayAsk,
    });
    if (request.status === 'WAITING') return { outcome: 'waiting' };
    const { name, status, output } = await this.records.finished(request, call.signal);
    return (status === 'SUCCEEDED' ? success : failure)(
      `${name}: ${statusInWords(status)}.\n${output ?? ''}`,
    );
  }

  private async requestOverMcp(
    input: RequestInput,
    { session, scope, reach }: SessionCall,
  ): Promise<ActionRequestEntity> {
    // It leads to a review, so the policy on unplanned work applies as it does to request_review.
    if (input.name === 'close_commit') {
      await this.checkpoints.take(session.id);
      await this.unplanned.admitWritten(await this.sessions.get(session.id));
    }
    const turn = reach.kind === 'turn' ? reach : null;
    return this.actions.request({
      name: input.name,
      arguments: input.arguments,
      sessionId: session.id,
      asker: { runId: scope.runId, workPackageId: scope.workPackageId, turnId: turn?.turnId ?? null },
      mayAsk: turn?.mayAsk,
    });
  }

  private async report(
    request: ActionRequestEntity,
    waitSeconds: number,
    call: SessionCall,
  ): Promise<object> {
    await waitAtMost(waitSeconds, call, (signal) => this.records.finished(request, signal));
    const { id, status, output } = await this.records.get(request.id);
    const finished = isFinal(ACTION_TRANSITIONS, status);
    return { requestId: id, status, finished, output: output && boundedOutput(plainText(output)) };
  }
}
