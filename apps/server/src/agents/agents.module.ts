import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { BaseModule } from '../base/base.module';
import { ChangeModule } from '../change/change.module';
import { AccessGuard } from './agent-tokens/access.guard';
import { AgentTokensResolver } from './agent-tokens/agent-tokens.resolver';
import { AgentTokensService } from './agent-tokens/agent-tokens.service';
import { ReachService } from './agent-tokens/reach.service';
import { AttachmentsService } from './attachments/attachments.service';
import { AgentCalls } from './conversations/agent-calls';
import { AgentOffers } from './conversations/agent-offers';
import { AgentOffersResolver } from './conversations/agent-offers.resolver';
import { Briefings } from './conversations/briefings';
import {
  ConversationsResolver,
  SessionConversationsResolver,
  TurnsResolver,
} from './conversations/conversations.resolver';
import { ConversationsService } from './conversations/conversations.service';
import { DelegateTool } from './conversations/delegate.tool';
import { DiffReader } from './conversations/diff-reader';
import { DiffSittings } from './conversations/diff-sittings';
import { DiffTools } from './conversations/diff.tools';
import { TranscriptsService } from './conversations/transcripts.service';
import { TurnDirectories } from './conversations/turn-directories';
import { TurnHooks } from './conversations/turn-hooks';
import { TurnHosts } from './conversations/turn-hosts';
import { TurnInputs } from './conversations/turn-inputs';
import { TurnRecords } from './conversations/turn-records';
import { TurnRunner } from './conversations/turn-runner';
import { TurnJob } from './conversations/turn.job';
import { TurnsService } from './conversations/turns.service';
import { AgentChangesService } from './mcp/agent-changes.service';
import { AgentChecksService } from './mcp/agent-checks.service';
import { AgentQuestionsService } from './mcp/agent-questions.service';
import { McpController } from './mcp/mcp.controller';
import { SessionReports } from './mcp/session-reports';
import { SessionTools } from './mcp/session-tools';
import { UnplannedWork } from './mcp/unplanned-work';
import { EmbeddingsService } from './memory/embeddings.service';
import { ForgettingService } from './memory/forgetting.service';
import { InstructionCapture } from './memory/instruction-capture';
import { MemoriesService } from './memory/memories.service';
import { MemoryQuotes } from './memory/memory-quotes';
import { MemorySearchService } from './memory/memory-search.service';
import { MemoryStore } from './memory/memory-store';
import { MemoryTools } from './memory/memory-tools';
import { MemoryUpkeep } from './memory/memory-upkeep';
import { MemoryWriter } from './memory/memory-writer';
import { MemoryResolver, SessionMemoriesResolver } from './memory/memory.resolver';
import { Observer } from './memory/observer';
import { Places } from './memory/places';
import { PromptMemories } from './memory/prompt-memories';
import { SessionMemoriesService } from './memory/session-memories.service';
import { GrantsService } from './permissions/grants.service';
import { PermissionsResolver } from './permissions/permissions.resolver';
import { PermissionsService } from './permissions/permissions.service';
import { AskOperatorTool } from './tools/built-in/ask-operator-tool';
import { BackgroundCommands } from './tools/built-in/background-commands';
import { ReadingTools } from './tools/built-in/reading-tools';
import { RunChecksTool } from './tools/built-in/run-checks-tool';
import { WritingTools } from './tools/built-in/writing-tools';
import { ExternalTools } from './tools/mcp/external-tools';
import { ReadSkillTool } from './tools/skills/read-skill-tool';
import { SkillsResolver } from './tools/skills/skills.resolver';
import { SkillsService } from './tools/skills/skills.service';
import { ToolRegistry } from './tools/tool-registry';
import { ToolsResolver } from './tools/tools.resolver';
import { ToolsService } from './tools/tools.service';

const PROVIDERS = [
  AgentCalls,
  AgentChangesService,
  AgentChecksService,
  AgentOffers,
  AgentOffersResolver,
  AgentQuestionsService,
  AgentTokensResolver,
  AgentTokensService,
  AskOperatorTool,
  AttachmentsService,
  BackgroundCommands,
  Briefings,
  ConversationsResolver,
  ConversationsService,
  DelegateTool,
  DiffReader,
  DiffSittings,
  DiffTools,
  EmbeddingsService,
  ExternalTools,
  ForgettingService,
  GrantsService,
  InstructionCapture,
  MemoriesService,
  MemoryQuotes,
  MemoryResolver,
  MemorySearchService,
  MemoryStore,
  MemoryTools,
  MemoryUpkeep,
  MemoryWriter,
  Observer,
  PermissionsResolver,
  PermissionsService,
  Places,
  PromptMemories,
  ReachService,
  ReadSkillTool,
  ReadingTools,
  RunChecksTool,
  SessionConversationsResolver,
  SessionMemoriesResolver,
  SessionMemoriesService,
  SessionReports,
  SessionTools,
  SkillsResolver,
  SkillsService,
  ToolRegistry,
  ToolsResolver,
  ToolsService,
  TranscriptsService,
  TurnDirectories,
  TurnHooks,
  TurnHosts,
  TurnInputs,
  TurnJob,
  TurnRecords,
  TurnRunner,
  TurnsResolver,
  TurnsService,
  UnplannedWork,
  WritingTools,
];

/** Who does the work, with what? */
@Module({
  imports: [BaseModule, ChangeModule],
  controllers: [McpController],
  providers: [...PROVIDERS, { provide: APP_GUARD, useClass: AccessGuard }],
  exports: PROVIDERS,
})
export class AgentsModule {}
