import { Module } from '@nestjs/common';
import { AgentsModule } from '../agents/agents.module';
import { BaseModule } from '../base/base.module';
import { ChangeModule } from '../change/change.module';
import { RecordModule } from '../record/record.module';
import { WorkModule } from '../work/work.module';
import { ActionApprovals } from './actions/action-approvals';
import { ActionRecords } from './actions/action-records';
import { ActionRegistry } from './actions/action-registry';
import { ActionTools } from './actions/action-tools';
import { ActionJob } from './actions/action.job';
import { ActionsResolver } from './actions/actions.resolver';
import { ActionsService } from './actions/actions.service';
import { BridgeActions } from './actions/built-in/bridge-actions';
import { CloseCommit } from './actions/built-in/close-commit';
import { Publishing } from './actions/built-in/publishing';
import { CommandActions } from './actions/command-actions';
import { ForeignCommits } from './forges/foreign-commits';
import { ForgeFeedback } from './forges/forge-feedback';
import { ForgeSetup } from './forges/forge-setup';
import { ForgeWatcher } from './forges/forge-watcher';
import { ForgesResolver, PullRequestResolver } from './forges/forges.resolver';
import { IssueComments } from './forges/issue-comments';
import { IssuesService } from './forges/issues.service';
import { LabelledIssues } from './forges/labelled-issues';
import { MergeRecords } from './forges/merge-records';
import { MergedTrees } from './forges/merged-trees';
import { Merger } from './forges/merger';
import { Proposer } from './forges/proposer';
import { PullRequestStanding } from './forges/pull-request-standing';
import { PullRequestSteps } from './forges/pull-request-steps';
import { PullRequestTexts } from './forges/pull-request-texts';
import { PullRequestJob } from './forges/pull-request.job';
import { PullRequestsService } from './forges/pull-requests.service';
import { SessionBranches } from './forges/session-branches';
import { Announcer } from './notifications/announcer';
import { NotificationsResolver } from './notifications/notifications.resolver';
import { NotificationsService } from './notifications/notifications.service';
import { Outbox } from './notifications/outbox';
import { Webhooks } from './notifications/webhooks';
import { ScreenshotsController } from './services/screenshots.controller';
import { ScreenshotsService } from './services/screenshots.service';
import { ServiceActions } from './services/service-actions';
import { ServiceCommands } from './services/service-commands';
import { ServicesResolver } from './services/services.resolver';
import { ServicesService } from './services/services.service';
import { SharedServices } from './services/shared-services';
import { BotHandlers } from './telegram/bot-handlers';
import { ChatCommands } from './telegram/chat-commands';
import { TelegramBridge } from './telegram/telegram-bridge';
import { TelegramChannel } from './telegram/telegram-channel';
import { TelegramUsersService } from './telegram/telegram-users.service';
import { TelegramResolver } from './telegram/telegram.resolver';

const PROVIDERS = [
  ActionApprovals,
  ActionJob,
  ActionRecords,
  ActionRegistry,
  ActionTools,
  ActionsResolver,
  ActionsService,
  Announcer,
  BotHandlers,
  BridgeActions,
  ChatCommands,
  CloseCommit,
  CommandActions,
  ForeignCommits,
  ForgeFeedback,
  ForgeSetup,
  ForgeWatcher,
  ForgesResolver,
  IssueComments,
  IssuesService,
  LabelledIssues,
  MergeRecords,
  MergedTrees,
  Merger,
  NotificationsResolver,
  NotificationsService,
  Outbox,
  Proposer,
  Publishing,
  PullRequestJob,
  PullRequestResolver,
  PullRequestStanding,
  PullRequestSteps,
  PullRequestTexts,
  PullRequestsService,
  ScreenshotsService,
  ServiceActions,
  ServiceCommands,
  ServicesResolver,
  ServicesService,
  SessionBranches,
  SharedServices,
  TelegramBridge,
  TelegramChannel,
  TelegramResolver,
  TelegramUsersService,
  Webhooks,
];

/** Who else is told, or asked to act? */
@Module({
  imports: [BaseModule, ChangeModule, AgentsModule, RecordModule, WorkModule],
  controllers: [ScreenshotsController],
  providers: PROVIDERS,
  exports: PROVIDERS,
})
export class OutsideModule {}
