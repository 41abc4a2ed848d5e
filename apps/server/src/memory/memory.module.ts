import { Module } from '@nestjs/common';
import { ConversationsModule } from '../conversations/conversations.module';
import { McpModule } from '../mcp/mcp.module';
import { ProjectsModule } from '../projects/projects.module';
import { QuestionsModule } from '../questions/questions.module';
import { SessionsModule } from '../sessions/sessions.module';
import { ToolsModule } from '../tools/tools.module';
import { ValidationsModule } from '../validations/validations.module';
import { EmbeddingsService } from './embeddings.service';
import { ForgettingService } from './forgetting.service';
import { InstructionCapture } from './instruction-capture';
import { MemoriesService } from './memories.service';
import { MemoryQuotes } from './memory-quotes';
import { MemorySearchService } from './memory-search.service';
import { MemoryStore } from './memory-store';
import { MemoryTools } from './memory-tools';
import { MemoryUpkeep } from './memory-upkeep';
import { MemoryWriter } from './memory-writer';
import { MemoryResolver, SessionMemoriesResolver } from './memory.resolver';
import { Observer } from './observer';
import { Places } from './places';
import { PromptMemories } from './prompt-memories';
import { SessionMemoriesService } from './session-memories.service';

@Module({
  imports: [
    ConversationsModule,
    McpModule,
    ProjectsModule,
    QuestionsModule,
    SessionsModule,
    ToolsModule,
    ValidationsModule,
  ],
  providers: [
    EmbeddingsService,
    ForgettingService,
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
    Places,
    PromptMemories,
    SessionMemoriesResolver,
    SessionMemoriesService,
  ],
  exports: [MemoriesService],
})
export class MemoryModule {}
