import { AccountsModule } from './accounts/accounts.module';
import { ActionsModule } from './actions/actions.module';
import { AgentTokensModule } from './agent-tokens/agent-tokens.module';
import { ApprovalsModule } from './approvals/approvals.module';
import { AssessmentsModule } from './assessments/assessments.module';
import { AutopilotModule } from './autopilot/autopilot.module';
import { CheckpointsModule } from './checkpoints/checkpoints.module';
import { ConversationsModule } from './conversations/conversations.module';
import { DebtModule } from './debt/debt.module';
import { DiffsModule } from './diffs/diffs.module';
import { FeedbackModule } from './feedback/feedback.module';
import { FlagsModule } from './flags/flags.module';
import { GateModule } from './gate/gate.module';
import { LandingModule } from './landing/landing.module';
import { LifecycleModule } from './lifecycle/lifecycle.module';
import { MaintenanceModule } from './maintenance/maintenance.module';
import { McpModule } from './mcp/mcp.module';
import { MemoryModule } from './memory/memory.module';
import { NotificationsModule } from './notifications/notifications.module';
import { MonitoringModule } from './monitoring/monitoring.module';
import { PermissionsModule } from './permissions/permissions.module';
import { ProjectsModule } from './projects/projects.module';
import { ProofsModule } from './proofs/proofs.module';
import { ProvenanceModule } from './provenance/provenance.module';
import { QuestionsModule } from './questions/questions.module';
import { ReceiptsModule } from './receipts/receipts.module';
import { RequirementsModule } from './requirements/requirements.module';
import { ReviewsModule } from './reviews/reviews.module';
import { RunsModule } from './runs/runs.module';
import { RolesModule } from './roles/roles.module';
import { SandboxModule } from './sandbox/sandbox.module';
import { ServicesModule } from './services/services.module';
import { SessionsModule } from './sessions/sessions.module';
import { ToolsModule } from './tools/tools.module';
import { SettingsModule } from './settings/settings.module';
import { TelegramModule } from './telegram/telegram.module';
import { UndoModule } from './undo/undo.module';
import { ValidationsModule } from './validations/validations.module';
import { WorkPackagesModule } from './work-packages/work-packages.module';

/** A feature imports only features above it, and hears from those below it through the journal. */
export const FEATURES = [
  AccountsModule,
  ProjectsModule,
  SessionsModule,
  SandboxModule,
  AgentTokensModule,
  CheckpointsModule,
  DiffsModule,
  AssessmentsModule,
  ValidationsModule,
  ProofsModule,
  QuestionsModule,
  PermissionsModule,
  ToolsModule,
  ReviewsModule,
  GateModule,
  LandingModule,
  ApprovalsModule,
  LifecycleModule,
  McpModule,
  SettingsModule,
  ConversationsModule,
  RunsModule,
  FeedbackModule,
  ProvenanceModule,
  ReceiptsModule,
  UndoModule,
  FlagsModule,
  MemoryModule,
  RolesModule,
  DebtModule,
  WorkPackagesModule,
  AutopilotModule,
  RequirementsModule,
  NotificationsModule,
  TelegramModule,
  ActionsModule,
  ServicesModule,
  MaintenanceModule,
  MonitoringModule,
];
