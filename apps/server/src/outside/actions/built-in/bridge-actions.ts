import { CountersignError, statusInWords } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { TelegramBridge } from '../../telegram/telegram-bridge';
import type { Action } from '../action';
import { ActionRegistry } from '../action-registry';

/** The bridge is how a person hears of questions, so only a person lets it be touched. */
@Injectable()
export class BridgeActions implements OnModuleInit {
  constructor(
    private readonly registry: ActionRegistry,
    private readonly bridge: TelegramBridge,
  ) {}

  onModuleInit(): void {
    this.registry.add(
      this.action('start_telegram', 'Starts the Telegram bridge.', () => this.bridge.restart()),
      this.action('stop_telegram', 'Stops the Telegram bridge.', () => this.bridge.stop()),
      this.action('restart_telegram', 'Restarts the Telegram bridge.', () => this.bridge.restart()),
    );
  }

  private action(name: string, description: string, act: () => Promise<void>): Action {
    return {
      name,
      description,
      parameters: [],
      approval: 'always',
      outlivesSession: true,
      perform: async ({ say }) => {
        await act();
        const { state, error } = await this.bridge.status();
        if (state === 'OFF')
          throw new CountersignError('UNAVAILABLE', 'Telegram is not set up. Add it in the settings.');
        if (error !== null) throw new CountersignError('UNAVAILABLE', `The bridge cannot receive: ${error}`);
        say(`Telegram bridge: ${statusInWords(state)}.`);
      },
    };
  }
}
