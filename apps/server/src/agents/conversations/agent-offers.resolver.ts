import { Field, InputType, Mutation, ObjectType, Resolver } from '@nestjs/graphql';
import { ProjectInput } from '../../base/projects/project.model';
import { Input } from '../../platform/graphql/schema-kit';
import { AgentOffers } from './agent-offers';

@ObjectType('AgentOffer', { description: 'A model or an effort that an agent takes.' })
class AgentOfferModel {
  @Field(() => String, { description: 'What to give as model or effort.' })
  value!: string;

  @Field(() => String, { description: 'What the agent calls it.' })
  name!: string;
}

@ObjectType('AgentOffers', {
  description: 'What can be chosen for a task. Empty where the agent lists nothing.',
})
class AgentOffersModel {
  @Field(() => [AgentOfferModel], { description: 'Its models.' })
  models!: AgentOfferModel[];

  @Field(() => [AgentOfferModel], { description: 'How hard the model can think.' })
  efforts!: AgentOfferModel[];
}

@InputType({ description: 'Names an agent, and the project in whose sandbox to start it.' })
class AskAgentOffersInput extends ProjectInput {
  @Field(() => String, { description: 'A model or agent of config.yml.' })
  agent!: string;

  @Field(() => String, {
    nullable: true,
    description: 'The model whose efforts are wanted. Default: its usual one.',
  })
  model?: string | null;
}

@Resolver()
export class AgentOffersResolver {
  constructor(private readonly offers: AgentOffers) {}

  @Mutation(() => AgentOffersModel, { description: 'Starts an ACP agent to ask it. No prompt is sent.' })
  async askAgentOffers(
    @Input() { agent, model: chosen, projectId }: AskAgentOffersInput,
  ): Promise<AgentOffersModel> {
    const { model, effort } = await this.offers.of(agent, chosen ?? null, projectId);
    return { models: model, efforts: effort };
  }
}
