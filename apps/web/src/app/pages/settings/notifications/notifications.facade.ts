import { computed, inject, Injectable, linkedSignal } from '@angular/core';
import type { BridgeState } from '@countersign/api';
import { CircleAlert, CircleCheck, CircleDashed, CirclePause } from 'lucide';
import { command } from '../../../data/command';
import { GraphqlClient } from '../../../data/graphql-client';
import { liveQuery, type LoadState } from '../../../data/live-query';
import type { Status } from '../../../ui/status';
import {
  CreateTelegramPairingDocument,
  NotificationSettingsDocument,
  RestartTelegramDocument,
  UnpairTelegramUserDocument,
} from './notifications.generated';

const STATES: Record<BridgeState, Status> = {
  OFF: { label: 'Not set up', tone: 'neutral', icon: CircleDashed },
  POLLING: { label: 'Connected', tone: 'success', icon: CircleCheck },
  STANDBY: { label: 'Standing by', tone: 'neutral', icon: CircleDashed },
  FAILING: { label: 'Failing', tone: 'danger', icon: CircleAlert },
  STOPPED: { label: 'Stopped', tone: 'warning', icon: CirclePause },
};

@Injectable()
export class NotificationsFacade {
  private readonly client = inject(GraphqlClient);
  private readonly query = liveQuery(
    NotificationSettingsDocument,
    () => ({}),
    () => [{ kind: 'telegram' }, { kind: 'notification' }],
  );
  private readonly userCount = computed(() => this.query.data()?.telegram.users.length);
  /** A code is spent once someone has paired. */
  private readonly code = linkedSignal<number | undefined, string | null>({
    source: this.userCount,
    computation: () => null,
  });

  readonly state: LoadState = this.query;

  readonly telegram = computed(() => {
    const telegram = this.query.data()?.telegram;
    const code = this.code();
    return (
      telegram && {
        status: STATES[telegram.state],
        isSetUp: telegram.state !== 'OFF',
        bot: telegram.botName === null ? 'your bot' : `@${telegram.botName}`,
        error: telegram.error,
        pairingMessage: code === null ? null : `/start ${code}`,
        users: telegram.users.map(({ id, name, paired }) => ({
          id,
          paired,
          label: name === null ? `User ${id}` : `${name} (${id})`,
        })),
      }
    );
  });

  readonly failures = computed(() =>
    (this.query.data()?.outbox ?? []).flatMap(({ channel, recipient, pending, error }) =>
      error === null ? [] : [`${pending} waiting for ${channel} ${recipient}. ${error}`],
    ),
  );

  readonly pair = command(async () => {
    this.code.set((await this.client.request(CreateTelegramPairingDocument, {})).createTelegramPairing.code);
  });
  readonly unpair = command((userId: string) =>
    this.client.request(UnpairTelegramUserDocument, { input: { userId } }),
  );
  readonly restart = command(() => this.client.request(RestartTelegramDocument, {}));
}
