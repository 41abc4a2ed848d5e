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

@InputType({ isAbstract: true })
abstract class SettingsEditInput {
  @Field(() => String, {
    nullable: true,
    description: 'The version of the settings that you saw. STALE when they have changed since.',
  })
  version?: string | null;
}

@InputType({ isAbstract: true })
abstract class ModelFieldsInput extends SettingsEditInput {
  @Field(() => String, { description: 'Your name for it.' })
  name!: string;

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

@InputType({ description: 'A model to add.' })
export class AddModelInput extends ModelFieldsInput {
  @Field(() => String, { description: 'anthropic, openai, google or openai-compatible.' })
  provider!: string;

  @Field(() => String, { description: "The provider's name for it." })
  model!: string;
}

@InputType({ description: 'Changes to a model. What is left out stays, and null clears an optional field.' })
export class EditModelInput extends ModelFieldsInput {
  @Field(() => String, { nullable: true, description: 'anthropic, openai, google or openai-compatible.' })
  provider?: string | null;

  @Field(() => String, { nullable: true, description: "The provider's name for it." })
  model?: string | null;
}

@InputType({ description: 'An outside agent to add.' })
export class AddAgentInput extends SettingsEditInput {
  @Field(() => String, { description: 'Your name for it.' })
  name!: string;

  @Field(() => AgentSettingKindEnum, { description: 'How Countersign talks to it.' })
  kind!: AgentSettingKind;

  @Field(() => [String], { description: 'The program, then its arguments.' })
  command!: string[];
}

@InputType({ description: 'Another command for an outside agent. Its other settings stay.' })
export class EditAgentInput extends AddAgentInput {}

@InputType({ description: 'Names a model or an outside agent.' })
export class RemoveAgentInput extends SettingsEditInput {
  @Field(() => String, { description: 'Its name in config.yml.' })
  name!: string;
}

@InputType({ description: 'What fills a role. With nothing but the role, it is no longer set.' })
export class SetRoleInput extends SettingsEditInput {
  @Field(() => String, { description: 'The role, such as planner.' })
  role!: string;

  @Field(() => String, {
    nullable: true,
    description:
      'One model or agent, with no fallback. If the role has lists, they stay, and this goes first.',
  })
  agent?: string | null;

  @Field(() => [String], { nullable: true, description: 'Tried first, in this order. All others follow.' })
  prefer?: string[] | null;

  @Field(() => [String], { nullable: true, description: 'Never used for this role.' })
  exclude?: string[] | null;
}
