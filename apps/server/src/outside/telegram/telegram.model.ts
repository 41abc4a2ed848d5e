import { Field, GraphQLISODateTime, ID, InputType, ObjectType } from '@nestjs/graphql';
import { graphqlEnum } from '../../platform/graphql/schema-kit';

const BridgeStateEnum = graphqlEnum('BridgeState', 'What the Telegram bridge is doing.', {
  OFF: 'config.yml sets up no bot.',
  POLLING: 'It receives.',
  STANDBY: 'It is connecting.',
  FAILING: 'It cannot receive, and tries again.',
  STOPPED: 'It was told to stop receiving.',
});

export type BridgeState = keyof typeof BridgeStateEnum;

@ObjectType({ description: 'Someone whom the bot listens to.' })
export class TelegramUser {
  @Field(() => ID, { description: 'Their Telegram user id.' })
  id!: string;

  @Field(() => String, { nullable: true, description: 'Their first name, when they paired.' })
  name!: string | null;

  @Field(() => Boolean, { description: 'False for one of allowedUsers in config.yml.' })
  paired!: boolean;
}

@ObjectType({ description: 'The Telegram bridge.' })
export class TelegramStatus {
  @Field(() => BridgeStateEnum, { description: 'What it is doing.' })
  state!: BridgeState;

  @Field(() => String, { nullable: true, description: "The bot's user name, once it is known." })
  botName!: string | null;

  @Field(() => String, { nullable: true, description: 'Why it is failing.' })
  error!: string | null;

  @Field(() => [TelegramUser], { description: 'Whom it listens to.' })
  users!: TelegramUser[];
}

@ObjectType({ description: 'A code that pairs one Telegram user.' })
export class TelegramPairing {
  @Field(() => String, { description: 'Send it to the bot as /start CODE. It works once.' })
  code!: string;

  @Field(() => GraphQLISODateTime, { description: 'Until when it works.' })
  expiresAt!: Date;
}

@InputType({ description: 'Names a Telegram user.' })
export class TelegramUserInput {
  @Field(() => ID, { description: 'Their Telegram user id.' })
  userId!: string;
}
