import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { CredentialsService } from './accounts/credentials.service';
import { OwnAccount } from './accounts/own-account';
import { OwnAccountResolver } from './accounts/own-account.resolver';
import { PeopleResolver } from './accounts/people.resolver';
import { PeopleService } from './accounts/people.service';
import { RoleGuard } from './accounts/role.guard';
import { SignInLimits } from './accounts/sign-in-limits';
import { SignInRoutes } from './accounts/sign-in-routes';
import { SignInService } from './accounts/sign-in.service';
import { TokensService } from './accounts/tokens.service';
import { ForgeTargets } from './forges/forge-targets';
import { ForgesService } from './forges/forges.service';
import { PackCompaction } from './projects/pack-compaction';
import { ProjectsResolver } from './projects/projects.resolver';
import { ProjectsService } from './projects/projects.service';
import { RulesService } from './projects/rules.service';
import { StoreUpkeep } from './projects/store-upkeep';
import { StoresService } from './projects/stores.service';
import { AnswersService } from './questions/answers.service';
import { QuestionsResolver } from './questions/questions.resolver';
import { QuestionsService } from './questions/questions.service';
import { RolesResolver } from './roles/roles.resolver';
import { RolesService } from './roles/roles.service';
import { HomesService } from './sandbox/homes.service';
import { SandboxGrantsResolver } from './sandbox/sandbox-grants.resolver';
import { SandboxGrantsService } from './sandbox/sandbox-grants.service';
import { SandboxResolver } from './sandbox/sandbox.resolver';
import { SandboxService } from './sandbox/sandbox.service';
import { EncryptedFiles } from './sessions/encrypted-files';
import { NotesService } from './sessions/notes.service';
import { ProjectSecrets } from './sessions/project-secrets';
import { SessionsResolver } from './sessions/sessions.resolver';
import { SessionsService } from './sessions/sessions.service';
import { AgentsService } from './settings/agents.service';
import { ParkedAgents } from './settings/parked-agents';
import { SettingsResolver } from './settings/settings.resolver';
import { SettingsService } from './settings/settings.service';

const PROVIDERS = [
  AgentsService,
  AnswersService,
  CredentialsService,
  ForgeTargets,
  ForgesService,
  HomesService,
  EncryptedFiles,
  NotesService,
  OwnAccount,
  OwnAccountResolver,
  PackCompaction,
  ParkedAgents,
  PeopleResolver,
  PeopleService,
  ProjectSecrets,
  ProjectsResolver,
  ProjectsService,
  QuestionsResolver,
  QuestionsService,
  RolesResolver,
  RolesService,
  RulesService,
  SandboxGrantsResolver,
  SandboxGrantsService,
  SandboxResolver,
  SandboxService,
  SessionsResolver,
  SessionsService,
  SettingsResolver,
  SettingsService,
  SignInLimits,
  SignInRoutes,
  SignInService,
  StoresService,
  StoreUpkeep,
  TokensService,
];

/** Who, and which project? */
@Module({
  providers: [...PROVIDERS, { provide: APP_GUARD, useClass: RoleGuard }],
  exports: PROVIDERS,
})
export class BaseModule {}
