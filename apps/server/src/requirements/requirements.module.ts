import { Module } from '@nestjs/common';
import { ConversationsModule } from '../conversations/conversations.module';
import { ProjectsModule } from '../projects/projects.module';
import { ProvenanceModule } from '../provenance/provenance.module';
import { QuestionsModule } from '../questions/questions.module';
import { RolesModule } from '../roles/roles.module';
import { RunsModule } from '../runs/runs.module';
import { WorkPackagesModule } from '../work-packages/work-packages.module';
import { RequirementAdvanceJob } from './advance.job';
import { RequirementDecisions } from './decisions.service';
import { PlannedWork } from './planned-work.service';
import { RequirementPrompts } from './prompts.service';
import { RequirementFieldsResolver } from './requirement-fields.resolver';
import { RequirementHooks } from './requirement-hooks';
import {
  PackageRequirementResolver,
  QuestionRequirementResolver,
  RunRequirementResolver,
} from './requirement-links.resolver';
import { RequirementsResolver } from './requirements.resolver';
import { RequirementsService } from './requirements.service';

@Module({
  imports: [
    ConversationsModule,
    ProjectsModule,
    ProvenanceModule,
    QuestionsModule,
    RolesModule,
    RunsModule,
    WorkPackagesModule,
  ],
  providers: [
    PackageRequirementResolver,
    PlannedWork,
    QuestionRequirementResolver,
    RequirementAdvanceJob,
    RequirementDecisions,
    RequirementFieldsResolver,
    RequirementHooks,
    RequirementPrompts,
    RequirementsResolver,
    RequirementsService,
    RunRequirementResolver,
  ],
})
export class RequirementsModule {}
