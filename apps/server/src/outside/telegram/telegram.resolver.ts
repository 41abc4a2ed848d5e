import { Mutation, Query, Resolver } from '@nestjs/graphql';
import { Needs } from '../../platform/auth/needs';
import { Input } from '../../platform/graphql/schema-kit';
import { TelegramBridge } from './telegram-bridge';
import { TelegramUsersService } from './telegram-users.service';
import { TelegramPairing, TelegramStatus, TelegramUserInput } from './telegram.model';

@Resolver()
export class TelegramResolver {
  constructor(
    private readonly bridge: TelegramBridge,
    private readonly users: TelegramUsersService,
  ) {}

  @Query(() => TelegramStatus, { description: 'The Telegram bridge and its users.' })
  telegram(): Promise<TelegramStatus> {
    return this.bridge.status();
  }

  @Mutation(() => TelegramPairing, {
    description:
      'Makes a one-time code that pairs a Telegram user as the caller, and ends their earlier one.',
  })
  createTelegramPairing(): Promise<TelegramPairing> {
    return this.users.createPairing();
  }

  @Mutation(() => TelegramStatus, { description: 'Stops listening and writing to a paired user.' })
  @Needs('ADMIN')
  async unpairTelegramUser(@Input() { userId }: TelegramUserInput): Promise<TelegramStatus> {
    await this.users.unpair(userId);
    return this.bridge.status();
  }

  @Mutation(() => TelegramStatus, {
    description: 'Starts the bridge anew, with the settings as they are now.',
  })
  @Needs('ADMIN')
  async restartTelegram(): Promise<TelegramStatus> {
    await this.bridge.restart();
    return this.bridge.status();
  }
}
