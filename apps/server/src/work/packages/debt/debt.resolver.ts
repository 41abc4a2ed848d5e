import { Args, Mutation, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { Input } from '../../../platform/graphql/schema-kit';
import type { DebtEntity } from './debt.entity';
import { DebtConnection, DebtModel, DebtsArgs, RegisterDebtInput, UpdateDebtInput } from './debt.model';
import { DebtService, versionOfDebt } from './debt.service';

@Resolver(() => DebtModel)
export class DebtResolver {
  constructor(private readonly service: DebtService) {}

  @Query(() => DebtConnection, { description: 'The registry of debt, newest first.' })
  debts(@Args() args: DebtsArgs): Promise<DebtConnection> {
    return this.service.list(args);
  }

  @Mutation(() => DebtModel, {
    description: "Registers a debt of a project. QA's items come in by their question.",
  })
  registerDebt(@Input() input: RegisterDebtInput): Promise<DebtModel> {
    return this.service.register(input);
  }

  @Mutation(() => DebtModel, {
    description: 'Resolves a debt, rules it out, reopens it, or changes whether it blocks.',
  })
  updateDebt(@Input() input: UpdateDebtInput): Promise<DebtModel> {
    return this.service.update(input);
  }

  @ResolveField(() => String, { description: 'Changes whenever it does.' })
  version(@Parent() debt: DebtEntity): string {
    return versionOfDebt(debt);
  }
}
