import { Module } from '@nestjs/common';
import { CheckpointsModule } from '../checkpoints/checkpoints.module';
import { ConversationsModule } from '../conversations/conversations.module';
import { DebtModule } from '../debt/debt.module';
import { DiffsModule } from '../diffs/diffs.module';
import { GateModule } from '../gate/gate.module';
import { ProjectsModule } from '../projects/projects.module';
import { ProvenanceModule } from '../provenance/provenance.module';
import { QuestionsModule } from '../questions/questions.module';
import { ReviewsModule } from '../reviews/reviews.module';
import { RolesModule } from '../roles/roles.module';
import { SessionsModule } from '../sessions/sessions.module';
import { SettingsModule } from '../settings/settings.module';
import { ValidationsModule } from '../validations/validations.module';
import { ChunkFactsService } from './chunk-facts.service';
import { ChunkFieldsResolver } from './chunk-fields.resolver';
import { ChunkRows } from './chunk-rows';
import { ChunksService } from './chunks.service';
import { ControlsService } from './controls.service';
import { DefinitionsService } from './definitions.service';
import { PackageFieldsResolver } from './package-fields.resolver';
import { PackageProvenance } from './package-provenance';
import { ProjectionsService } from './projections.service';
import { PromptsService } from './prompts.service';
import { WorkPackagesResolver } from './work-packages.resolver';
import { WorkPackagesService } from './work-packages.service';

@Module({
  imports: [
    CheckpointsModule,
    ConversationsModule,
    DebtModule,
    DiffsModule,
    GateModule,
    ProjectsModule,
    ProvenanceModule,
    QuestionsModule,
    ReviewsModule,
    RolesModule,
    SessionsModule,
    SettingsModule,
    ValidationsModule,
  ],
  providers: [
    ChunkFactsService,
    ChunkFieldsResolver,
    ChunkRows,
    ChunksService,
    ControlsService,
    DefinitionsService,
    PackageFieldsResolver,
    PackageProvenance,
    ProjectionsService,
    PromptsService,
    WorkPackagesResolver,
    WorkPackagesService,
  ],
  exports: [
    ProjectionsService,
    ChunkFactsService,
    ChunksService,
    ControlsService,
    DefinitionsService,
    PromptsService,
    WorkPackagesService,
  ],
})
export class WorkPackagesModule {}
