import { Args, ID, Mutation, Query, Resolver } from '@nestjs/graphql';
import { Input } from '../../platform/graphql/schema-kit';
import { RequirementDecisions } from './decisions.service';
import { RequirementPrompts } from './prompts.service';
import {
  AddRequirementInput,
  ApproveRequirementInput,
  ChangeRequirementInput,
  PlanRequirementInput,
  RequirementInput,
  RequirementPromptArgs,
  RequirementsArgs,
} from './requirement.input';
import { RequirementConnection, RequirementModel, RequirementPromptModel } from './requirement.model';
import { RequirementsService } from './requirements.service';

@Resolver()
export class RequirementsResolver {
  constructor(
    private readonly service: RequirementsService,
    private readonly decisions: RequirementDecisions,
    private readonly prompts: RequirementPrompts,
  ) {}

  @Query(() => RequirementModel, { nullable: true, description: 'One requirement.' })
  requirement(@Args('id', { type: () => ID }) id: string): Promise<RequirementModel | null> {
    return this.service.find(id);
  }

  @Query(() => RequirementConnection, { description: 'Requirements, newest first.' })
  requirements(@Args() args: RequirementsArgs): Promise<RequirementConnection> {
    return this.service.list(args);
  }

  @Query(() => RequirementPromptModel, {
    description: "Previews a requirement's prompt. STALE when its state calls for no such prompt.",
  })
  requirementPrompt(@Args() args: RequirementPromptArgs): Promise<RequirementPromptModel> {
    return this.prompts.preview(args);
  }

  @Mutation(() => RequirementModel, { description: 'Hands an idea or a document to Intake.' })
  addRequirement(@Input() input: AddRequirementInput): Promise<RequirementModel> {
    return this.service.add(input);
  }

  @Mutation(() => RequirementModel, {
    description: 'Replaces a draft that is not approved with a new version, which is reviewed again.',
  })
  editRequirement(@Input() input: ChangeRequirementInput): Promise<RequirementModel> {
    return this.decisions.edit(input);
  }

  @Mutation(() => RequirementModel, {
    description: 'Approves a version that review has passed. Planning follows, unless it has a package.',
  })
  approveRequirement(@Input() input: ApproveRequirementInput): Promise<RequirementModel> {
    return this.decisions.approve(input);
  }

  @Mutation(() => RequirementModel, {
    description:
      'Makes a new version after an approval. It needs review and approval, and changes no package.',
  })
  amendRequirement(@Input() input: ChangeRequirementInput): Promise<RequirementModel> {
    return this.decisions.amend(input);
  }

  @Mutation(() => RequirementModel, {
    description:
      'Plans the approved version again. The new package cancels an earlier DRAFT. CONFLICT while one runs.',
  })
  planRequirement(@Input() input: PlanRequirementInput): Promise<RequirementModel> {
    return this.decisions.plan(input);
  }

  @Mutation(() => RequirementModel, { description: 'Gives a requirement up. Its packages stay as they are.' })
  cancelRequirement(@Input() input: RequirementInput): Promise<RequirementModel> {
    return this.decisions.cancel(input);
  }
}
