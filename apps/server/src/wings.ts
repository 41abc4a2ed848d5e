import { AgentsModule } from './agents/agents.module';
import { BaseModule } from './base/base.module';
import { ChangeModule } from './change/change.module';
import { OperationsModule } from './operations/operations.module';
import { OutsideModule } from './outside/outside.module';
import { RecordModule } from './record/record.module';
import { WorkModule } from './work/work.module';

/** Each stands on the platform, and imports only those before it. */
export const WINGS = [
  BaseModule,
  ChangeModule,
  AgentsModule,
  RecordModule,
  WorkModule,
  OutsideModule,
  OperationsModule,
];
