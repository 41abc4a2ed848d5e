import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { CredentialsService } from './credentials.service';
import { OwnAccount } from './own-account';
import { OwnAccountResolver } from './own-account.resolver';
import { PeopleResolver } from './people.resolver';
import { PeopleService } from './people.service';
import { RoleGuard } from './role.guard';
import { SignInLimits } from './sign-in-limits';
import { SignInRoutes } from './sign-in-routes';
import { SignInService } from './sign-in.service';
import { TokensService } from './tokens.service';

@Module({
  providers: [
    CredentialsService,
    OwnAccount,
    OwnAccountResolver,
    PeopleResolver,
    PeopleService,
    SignInLimits,
    SignInRoutes,
    SignInService,
    TokensService,
    { provide: APP_GUARD, useClass: RoleGuard },
  ],
  exports: [PeopleService],
})
export class AccountsModule {}
