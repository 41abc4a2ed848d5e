import { Field, Float, ObjectType } from '@nestjs/graphql';
import { graphqlEnum } from '../../platform/graphql/schema-kit';

export type AgentSettingKind = 'ACP' | 'COMMAND';

export const AgentSettingKindEnum = graphqlEnum<AgentSettingKind>(
  'AgentKind',
  'How an outside agent is driven.',
  {
    ACP: 'Over the Agent Client Protocol.',
    COMMAND: 'The prompt on stdin, the reply on stdout.',
  },
);

@ObjectType('ModelPrice', { description: 'US dollars for a million tokens.' })
class ModelPriceModel {
  @Field(() => Float, { description: 'For tokens that are sent.' })
  input!: number;

  @Field(() => Float, { description: 'For tokens that the model writes.' })
  output!: number;
}

@ObjectType('ModelSetting', { description: 'A model in config.yml.' })
export class ModelSettingModel {
  @Field(() => String, { description: 'Your name for it.' })
  name!: string;

  @Field(() => String, { description: 'anthropic, openai, google or openai-compatible.' })
  provider!: string;

  @Field(() => String, { description: "The provider's name for it." })
  model!: string;

  @Field(() => String, { nullable: true, description: "Where its API is served, if not at the provider's." })
  baseUrl!: string | null;

  @Field(() => String, { nullable: true, description: 'The variable that its key is read from.' })
  keyVariable!: string | null;

  @Field(() => Boolean, { description: 'Whether the server was started without that variable.' })
  keyMissing!: boolean;

  @Field(() => ModelPriceModel, { nullable: true, description: 'What it costs.' })
  price!: ModelPriceModel | null;
}

@ObjectType('AgentSetting', { description: 'An outside agent in config.yml.' })
export class AgentSettingModel {
  @Field(() => String, { description: 'Your name for it.' })
  name!: string;

  @Field(() => AgentSettingKindEnum, { description: 'How it is driven.' })
  kind!: AgentSettingKind;

  @Field(() => [String], { description: 'The program, then its arguments.' })
  command!: string[];
}

@ObjectType('RoleSetting', { description: 'A role, and what fills it.' })
export class RoleSettingModel {
  @Field(() => String, { description: 'The role, such as planner.' })
  name!: string;

  @Field(() => String, { description: 'What it is for.' })
  purpose!: string;

  @Field(() => String, { nullable: true, description: 'The one model or agent that it is set to.' })
  agent!: string | null;

  @Field(() => [String], { description: 'Its prefer list.' })
  prefer!: string[];

  @Field(() => [String], { description: 'Its exclude list.' })
  exclude!: string[];

  @Field(() => [String], {
    description: 'What would fill it, in the order of fallback. Empty when nothing would.',
  })
  resolvesTo!: string[];
}

@ObjectType('Settings', { description: 'config.yml in the data folder. Watch it as "settings".' })
export class SettingsModel {
  @Field(() => String, { description: 'Where the file is.' })
  path!: string;

  @Field(() => String, {
    description: 'Its text, redacted. Empty when there is no file, and for all but admins.',
  })
  text!: string;

  @Field(() => String, { description: 'Changes with the text. Saving needs it.' })
  version!: string;

  @Field(() => String, {
    nullable: true,
    description: 'Why the text is not valid. The last valid settings stay.',
  })
  problem!: string | null;

  @Field(() => [ModelSettingModel], { description: 'The models in force.' })
  models!: ModelSettingModel[];

  @Field(() => [AgentSettingModel], { description: 'The outside agents in force.' })
  agents!: AgentSettingModel[];

  @Field(() => [RoleSettingModel], { description: 'Every role, set or not.' })
  roles!: RoleSettingModel[];
}

@ObjectType('ConnectionTest', { description: 'What came of trying a model or an agent.' })
export class ConnectionTestModel {
  @Field(() => Boolean, { description: 'Whether it worked.' })
  ok!: boolean;

  @Field(() => String, { description: 'What happened and, after a failure, the next step.' })
  message!: string;
}
