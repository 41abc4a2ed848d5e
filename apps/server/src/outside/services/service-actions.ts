import { shortId, statusInWords, textParameter, type ActionParameter } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { z } from 'zod';
import { PngResult, sessionTool } from '../../agents/tools/served-tool';
import { ToolRegistry } from '../../agents/tools/tool-registry';
import { SandboxService } from '../../base/sandbox/sandbox.service';
import type { Action, Performance } from '../actions/action';
import { ActionRegistry } from '../actions/action-registry';
import { TelegramBridge } from '../telegram/telegram-bridge';
import { ScreenshotsService } from './screenshots.service';
import type { ServiceInput } from './service.model';
import { ServicesService } from './services.service';

const SERVICE = textParameter('service');
const SCREENSHOT_TIMEOUT_MS = 120_000;

@Injectable()
export class ServiceActions implements OnModuleInit {
  constructor(
    private readonly registry: ActionRegistry,
    private readonly tools: ToolRegistry,
    private readonly sandbox: SandboxService,
    private readonly bridge: TelegramBridge,
    private readonly services: ServicesService,
    private readonly screenshots: ScreenshotsService,
  ) {}

  onModuleInit(): void {
    this.registry.add(
      this.control('start', 'Starts a service in the workspace, and waits until it is ready.', (input) =>
        this.services.start(input),
      ),
      this.control('restart', 'Stops a service and starts it again.', (input) =>
        this.services.restart(input),
      ),
      {
        ...this.control('stop', 'Stops a service.', (input) => this.services.stop(input)),
        approval: 'never',
      },
      {
        name: 'runtime_status',
        description: 'Gives the state of the session’s services, the sandbox and the Telegram bridge.',
        parameters: [],
        approval: 'never',
        perform: async (performance) => {
          await this.reportServices(performance);
          performance.say(`Sandbox: ${statusInWords((await this.sandbox.status()).state)}`);
          performance.say(`Telegram bridge: ${statusInWords((await this.bridge.status()).state)}`);
        },
      },
      {
        name: 'screenshot',
        description:
          'Takes a screenshot of a page of a service, which it starts if needed, and keeps it as evidence.',
        parameters: [SERVICE, textParameter('path', '/'), pixels('width', 1280), pixels('height', 800)],
        approval: 'without-sandbox',
        timeoutMs: SCREENSHOT_TIMEOUT_MS,
        perform: async (performance) => {
          const { id, service, path } = await this.screenshots.take(performance);
          performance.say(`Screenshot ${shortId(id)} shows ${service} at ${path}`);
        },
      },
    );
    this.tools.add(
      sessionTool({
        name: 'view_screenshot',
        description: 'Shows a picture that the screenshot action took.',
        access: 'read',
        readOnly: true,
        input: { screenshotId: z.string().min(1) },
        run: async ({ screenshotId }, { session }) =>
          new PngResult(await this.screenshots.png(session.id, screenshotId)),
      }),
    );
  }

  private control(verb: string, description: string, act: (input: ServiceInput) => Promise<unknown>): Action {
    return {
      name: `${verb}_service`,
      description,
      parameters: [SERVICE],
      approval: 'without-sandbox',
      perform: async (performance) => {
        await act({ sessionId: performance.session.id, name: performance.values['service'] ?? '' });
        await this.reportServices(performance);
      },
    };
  }

  private async reportServices({ session, say }: Performance): Promise<void> {
    for (const { name, state, previewUrl, error } of await this.services.list(session)) {
      say([`Service ${name}: ${statusInWords(state)}`, previewUrl, error].filter(Boolean).join(', '));
    }
  }
}

function pixels(name: string, fallback: number): ActionParameter {
  return { name, type: 'number', choices: [], default: String(fallback) };
}
