import { Field, Float, InputType } from '@nestjs/graphql';
import { AgentSettingKindEnum, type AgentSettingKind } from './settings.model';

@InputType({ description: 'A new text for config.yml.' })
export class SaveSettingsInput {
  @Field(() => String, {
    description: 'The whole text. A redacted line that is left as it was keeps its secret.',
  })
  text!: string;

  @Field(() => String, { description: 'The version that was edited.' })
  version!: string;
}

@InputType({ description: 'US dollars for a million tokens.' })
class ModelPriceInput {
  @Field(() => Float, { description: 'For tokens that are sent.' })
  input!: number;

  @Field(() => Float, { description: 'For tokens that the model writes.' })
  output!: number;
}

@InputType({ description: 'A model to add.' })
export class AddModelInput {
  @Field(() => String, { description: 'Your name for it.' })
  name!: string;

  @Field(() => String, { description: 'anthropic, openai, google or openai-compatible.' })
  provider!: string;

  @Field(() => String, { description: "The provider's name for it." })
  model!: string;

  @Field(() => String, {
    nullable: true,
    description: 'Where its API is served. Needed for openai-compatible.',
  })
  baseUrl?: string | null;

  @Field(() => String, { nullable: true, description: 'The name of the variable that holds its key.' })
  apiKeyEnv?: string | null;

  @Field(() => ModelPriceInput, { nullable: true, description: 'Without it, cost is unknown.' })
  price?: ModelPriceInput | null;
}

@InputType({ description: 'An outside agent to add.' })
export class AddAgentInput {
  @Field(() => String, { description: 'Your name for it.' })
  name!: string;

  @Field(() => AgentSettingKindEnum, { description: 'How Countersign talks to it.' })
  kind!: AgentSettingKind;

  @Field(() => [String], { description: 'The program, then its arguments.' })
  command!: string[];
}

@InputType({ description: 'What fills a role. With nothing but the role, it is no longer set.' })
export class SetRoleInput {
  @Field(() => String, { description: 'The role, such as planner.' })
  role!: string;

  @Field(() => String, { nullable: true, description: 'One model or agent, with no fallback.' })
  agent?: string | null;

  @Field(() => [String], { nullable: true, description: 'Tried first, in this order. All others follow.' })
  prefer?: string[] | null;

  @Field(() => [String], { nullable: true, description: 'Never used for this role.' })
  exclude?: string[] | null;
}
