import { setTimeout as sleep } from 'node:timers/promises';
import type { ToolOutcome } from '@countersign/agents';
import { CountersignError } from '@countersign/core';
import { type CommandOptions, type CommandResult, runCommand, succeeded } from '@countersign/workspace';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { z } from 'zod';
import { Journal } from '../../../platform/journal/journal';
import { defineTool, failure, success, type ToolCall } from '../tool';
import { ToolRegistry } from '../tool-registry';

const MOST_IN_A_TURN = 5;
/** Also the most that one outlives a turn which another process has ended. */
const LONGEST_MS = 2 * 3_600_000;
const FIRST_LOOK_MS = 2000;

interface Background {
  id: number;
  turnId: string;
  stop: AbortController;
  ended: Promise<void>;
  result: CommandResult | null;
  unread: string;
}

/** Commands that go on while their turn does other things, such as a dev server. They end with the turn. */
@Injectable()
export class BackgroundCommands implements OnModuleInit, OnModuleDestroy {
  private readonly commands = new Set<Background>();
  private count = 0;

  constructor(
    private readonly journal: Journal,
    private readonly registry: ToolRegistry,
  ) {}

  onModuleInit(): void {
    // A turn that is cancelled while it waits has no worker to stop them.
    this.journal.subscribe(['turn.finished'], (_, { data }) =>
      Promise.resolve(void this.stopAll(data.turnId)),
    );
    this.registry.add(
      defineTool({
        name: 'shell_output',
        description: 'Gives what a background command has written since you last looked, and can stop it.',
        access: 'write',
        repeatable: true,
        input: z.object({
          id: z.number().int().describe('The number that shell gave.'),
          waitSeconds: z.number().min(0).max(600).nullish().describe('How long to wait for its end first.'),
          stop: z.boolean().nullish(),
        }),
        run: async ({ id, waitSeconds, stop }, call) => {
          const command = this.of(call.turnId).find((one) => one.id === id);
          if (!command)
            return failure(
              `No background command ${id} is known. If the server has restarted, start it again.`,
            );
          if (stop) await end(command);
          return look(command, (waitSeconds ?? 0) * 1000, call.signal);
        },
      }),
    );
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all([...this.commands].map(end));
  }

  start(
    { turnId, signal }: ToolCall,
    options: Omit<CommandOptions, 'onOutput' | 'timeoutMs'>,
  ): Promise<ToolOutcome> {
    if (!turnId)
      throw new CountersignError('BAD_INPUT', "A plan's step cannot run in the background. Use a service.");
    const running = this.of(turnId).filter(({ result }) => result === null);
    if (running.length >= MOST_IN_A_TURN) {
      const message = `Background commands ${running.map(({ id }) => id).join(', ')} still run. Stop one with shell_output.`;
      throw new CountersignError('LIMIT', message);
    }
    const stop = new AbortController();
    const command: Background = {
      id: ++this.count,
      turnId,
      stop,
      ended: Promise.resolve(),
      result: null,
      unread: '',
    };
    command.ended = runCommand({
      ...options,
      signal: stop.signal,
      timeoutMs: LONGEST_MS,
      onOutput: (_, text) => (command.unread += text),
    }).then((result) => void (command.result = result));
    this.commands.add(command);
    return look(command, FIRST_LOOK_MS, signal);
  }

  async stopAll(turnId: string): Promise<void> {
    const commands = this.of(turnId);
    for (const command of commands) this.commands.delete(command);
    await Promise.all(commands.map(end));
  }

  private of(turnId: string | undefined): Background[] {
    return [...this.commands].filter((command) => command.turnId === turnId);
  }
}

function end({ stop, ended }: Background): Promise<void> {
  stop.abort();
  return ended;
}

async function look(command: Background, waitMs: number, signal: AbortSignal): Promise<ToolOutcome> {
  await Promise.race([
    command.ended,
    sleep(waitMs, undefined, { signal, ref: false }).catch(() => undefined),
  ]);
  const { id, result, unread } = command;
  command.unread = '';
  const tell = (standing: string): string => `${unread.trimEnd()}\n[${standing}]`.trimStart();
  if (!result)
    return success(tell(`It runs as background command ${id}. Read on or stop it with shell_output.`));
  if (result.outcome === 'cancelled') return success(tell('It was stopped.'));
  return (succeeded(result) ? success : failure)(
    tell(result.error ?? `Exit code ${result.exitCode ?? 'unknown'}.`),
  );
}
