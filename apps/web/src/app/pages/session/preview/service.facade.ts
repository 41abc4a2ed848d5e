import { computed, effect, inject, type Signal, signal, untracked } from '@angular/core';
import type { ServiceInput } from '@countersign/api';
import { coalesce } from '../../../data/coalesce';
import { command } from '../../../data/command';
import { GraphqlClient } from '../../../data/graphql-client';
import { LiveSocket } from '../../../data/live-socket';
import {
  RestartPreviewDocument,
  ServiceConsoleDocument,
  StopPreviewDocument,
  TakeScreenshotDocument,
} from './preview.generated';

const LONGEST_LOG = 2_000_000;

/** One service's buttons and log. Create it in an injection context. */
export class ServiceFacade {
  private readonly client = inject(GraphqlClient);
  private readonly text = signal('');
  private offset = 0;

  readonly log = this.text.asReadonly();
  readonly restart = command(() => this.client.request(RestartPreviewDocument, { input: this.input() }));
  readonly stop = command(() => this.client.request(StopPreviewDocument, { input: this.input() }));
  readonly screenshot = command((typed: string) => {
    const { sessionId, name } = this.input();
    const path = typed.trim().replace(/^\/?/, '/');
    return this.client.request(TakeScreenshotDocument, { sessionId, arguments: { service: name, path } });
  });

  private readonly read = command(async () => {
    const variables = { input: this.input(), offset: this.offset };
    const { serviceOutput } = await this.client.request(ServiceConsoleDocument, variables);
    this.offset = serviceOutput.nextOffset;
    this.text.update(
      (text) => (text.length > LONGEST_LOG ? text.slice(-LONGEST_LOG / 2) : text) + serviceOutput.text,
    );
  });

  readonly error = computed(
    () => this.restart.error() ?? this.stop.error() ?? this.screenshot.error() ?? this.read.error(),
  );

  constructor(private readonly input: Signal<ServiceInput>) {
    const socket = inject(LiveSocket);
    const sessionId = computed(() => input().sessionId);
    const catchUp = coalesce(async () => {
      await this.read.run();
    });
    effect((onCleanup) => {
      const watch = { kind: 'service', id: sessionId() };
      onCleanup(untracked(() => socket.watch([watch], () => void catchUp())));
    });
  }
}
