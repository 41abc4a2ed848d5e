import { Module } from '@nestjs/common';
import { ConversationsModule } from '../conversations/conversations.module';
import { ProjectsModule } from '../projects/projects.module';
import { ReviewsModule } from '../reviews/reviews.module';
import { SessionsModule } from '../sessions/sessions.module';
import { ValidationsModule } from '../validations/validations.module';
import { BlameService } from './blame.service';
import { BlameResolver, CommitResolver, ProvenanceResolver } from './provenance.resolver';
import { ProvenanceService } from './provenance.service';

@Module({
  imports: [ConversationsModule, ProjectsModule, ReviewsModule, SessionsModule, ValidationsModule],
  providers: [BlameService, ProvenanceService, BlameResolver, CommitResolver, ProvenanceResolver],
  exports: [ProvenanceService],
})
export class ProvenanceModule {}
