import { Field, ObjectType } from '@nestjs/graphql';

@ObjectType('AgentPreset', { description: 'An ACP agent that Countersign knows how to start.' })
export class AgentPresetModel {
  @Field(() => String, { description: 'Its name in config.yml, such as gemini.' })
  name!: string;

  @Field(() => String, { description: 'What its makers call it.' })
  title!: string;

  @Field(() => Boolean, { description: "Whether its program is on the server's PATH." })
  installed!: boolean;

  @Field(() => Boolean, { description: 'Whether an agent in config.yml starts it.' })
  configured!: boolean;

  @Field(() => String, { description: 'The command that installs it.' })
  install!: string;

  @Field(() => String, { description: 'How to sign in to it.' })
  signIn!: string;
}
