import { Module } from '@nestjs/common';
import { AssessmentsModule } from '../assessments/assessments.module';
import { UndoModule } from '../undo/undo.module';
import { FlagsService } from './flags.service';

@Module({ imports: [AssessmentsModule, UndoModule], providers: [FlagsService] })
export class FlagsModule {}
