import type { TurnHost } from '@countersign/agents';
import { Injectable } from '@nestjs/common';
import { ProjectsService } from '../../base/projects/projects.service';
import { SandboxService } from '../../base/sandbox/sandbox.service';
import { EncryptedFiles } from '../../base/sessions/encrypted-files';
import type { WorkScope } from '../../base/sessions/work-scope';
import { Redaction } from '../../platform/redaction';
import { AgentTokensService } from '../agent-tokens/agent-tokens.service';
import { PermissionsService } from '../permissions/permissions.service';
import type { ToolCall } from '../tools/tool';
import { ToolsService } from '../tools/tools.service';
import { AgentCalls } from './agent-calls';
import type { TurnEntity } from './conversation.entity';
import { ConversationsService } from './conversations.service';
import { DiffTools } from './diff.tools';
import type { TranscriptWriter } from './transcript-writer';
import type { TurnDirectory } from './turn-directories';
import { TurnHooks } from './turn-hooks';
import { TurnRecords } from './turn-records';

/** A turn while a worker has it. */
export interface ActiveTurn {
  readonly turn: TurnEntity;
  readonly scope: WorkScope;
  readonly directory: TurnDirectory;
  readonly transcript: TranscriptWriter;
  readonly signal: AbortSignal;
}

/** Connects an agent to the rest of Countersign. */
@Injectable()
export class TurnHosts {
  constructor(
    private readonly redaction: Redaction,
    private readonly projects: ProjectsService,
    private readonly sandbox: SandboxService,
    private readonly encrypted: EncryptedFiles,
    private readonly tokens: AgentTokensService,
    private readonly permissions: PermissionsService,
    private readonly tools: ToolsService,
    private readonly conversations: ConversationsService,
    private readonly records: TurnRecords,
    private readonly calls: AgentCalls,
    private readonly hooks: TurnHooks,
    private readonly diffTools: DiffTools,
  ) {}

  hostFor({ turn, scope, directory, transcript, signal }: ActiveTurn, stateKey: string): TurnHost {
    const { id: turnId, access, mayAsk } = turn;
    const caller = (callId: string): Pick<ToolCall, 'scope' | 'key' | 'turnId' | 'mayAsk'> => ({
      scope,
      key: `turn ${turnId} ${callId}`,
      turnId,
      mayAsk,
    });
    return {
      redactor: this.redaction.redactor,
      emit: (event) => transcript.emit(event),
      saveState: (state) => this.conversations.saveState(turn.conversationId, stateKey, state),
      spend: (usage) => this.calls.spend(turn, usage),
      mayGoOn: () => this.hooks.mayGoOn(turn.id, scope),
      takeSteering: () => this.takeSteering(turn.id),
      checkpoint: async (description) => {
        const mayQuote = await this.encrypted.areNamedIn(scope.sessionId, description);
        await directory.checkpoint(mayQuote ? 'Work on an encrypted file' : this.redaction.text(description));
      },
      listTools: () => this.tools.list({ projectId: scope.projectId, access }),
      callTool: (callId, tool, input) =>
        this.tools.call({
          ...caller(callId),
          tool,
          input,
          directory: directory.path,
          access,
          signal,
        }),
      noteShortened: (tool, input) => this.diffTools.noteShortened(turnId, tool, input),
      permit: async (callId, request) =>
        this.permissions.decide({ ...caller(callId), request, sandboxed: await this.sandbox.contains() }),
      mcpServer: () =>
        this.tokens.issue({ scope, role: turn.role, name: turn.agent, access, turnId, mayAsk }),
      sandbox: async () =>
        this.sandbox.for({
          project: await this.projects.get(scope.projectId),
          directory: directory.path,
          sessionId: scope.sessionId,
          home: turn.conversationId,
        }),
    };
  }

  private async takeSteering(turnId: string): Promise<string[]> {
    if ((await this.records.get(turnId)).steering.length === 0) return [];
    return this.records.withLock(turnId, async (turn) => {
      const { steering } = turn;
      await this.records.update(turn, { steering: [] });
      return steering;
    });
  }
}
