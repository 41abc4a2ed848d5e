import { formatDuration, messageOf, type ModelSettings } from '@countersign/core';
import type { ModelMessage } from 'ai';
import type { ToolDescription } from '../tool-call';
import type { TranscriptEvent, Usage } from '../transcript';
import { diagnose } from './diagnose';
import { ModelFault } from './model-fault';
import { connect } from './providers';
import { usageOf } from './usage';

export interface ModelRequest {
  instructions: string;
  messages: ModelMessage[];
  tools: ToolDescription[];
  replySchema: Record<string, unknown> | null;
  signal: AbortSignal;
  emit: (event: TranscriptEvent) => void;
}

interface ModelToolCall {
  /** The provider's id. Some servers use the same one each time. */
  providerId: string;
  name: string;
  input: unknown;
  /** Why it cannot be made, such as input that is not JSON. */
  problem: string | null;
}

export interface ModelReply {
  text: string;
  toolCalls: ModelToolCall[];
  /** The reply as it must be sent back. */
  messages: ModelMessage[];
  cutOff: boolean;
  usage: Usage;
}

/** One model of config.yml. It makes single calls: retries, tools and fallbacks are its caller's. */
export class Model {
  private plain = false;

  constructor(
    readonly name: string,
    readonly settings: ModelSettings,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  /** Throws a `ModelFault`, or the reason of the request's signal. */
  async call(request: ModelRequest): Promise<ModelReply> {
    const silence = new AbortController();
    const watchdog = setTimeout(() => silence.abort(), this.settings.timeout);
    try {
      const signal = AbortSignal.any([request.signal, silence.signal]);
      return await this.stream({ ...request, signal }, () => watchdog.refresh());
    } catch (error) {
      request.signal.throwIfAborted();
      const fault = silence.signal.aborted ? this.silent() : diagnose(error, this.settings);
      if (fault.diagnosis.refused !== 'form' || this.plain) throw fault;
    } finally {
      clearTimeout(watchdog);
    }
    // The server may know nothing of structured output, caching or usage in a stream.
    this.plain = true;
    return this.call(request);
  }

  private async stream(request: ModelRequest, onLife: () => void): Promise<ModelReply> {
    const { jsonSchema, Output, streamText } = await import('ai');
    const { instructions, messages, tools, replySchema, signal } = request;
    const { provider, structuredOutput = provider === 'openai', price } = this.settings;
    const enforced = structuredOutput && !this.plain ? replySchema : null;
    const result = streamText({
      model: await connect(this.settings, this.env, this.plain),
      ...(instructions && { instructions }),
      messages,
      tools: Object.fromEntries(
        tools.map(({ name, description, inputSchema }) => [
          name,
          {
            description,
            inputSchema: jsonSchema(inputSchema),
            ...(provider === 'openai' && { strict: false }),
          },
        ]),
      ),
      output: enforced ? Output.object({ schema: jsonSchema(enforced) }) : undefined,
      providerOptions: {
        anthropic: this.plain ? {} : { cacheControl: { type: 'ephemeral' } },
        // Strict mode refuses any schema with an optional property.
        openai: { store: false, strictJsonSchema: false },
        compatible: { strictJsonSchema: false },
      },
      abortSignal: signal,
      maxRetries: 0,
      include: { rawChunks: true },
      // Errors arrive in the stream. Without these, the SDK would print to the server's terminal.
      onError: () => undefined,
      onWarning: () => undefined,
    });
    for await (const part of result.stream) {
      onLife();
      if (part.type === 'error') throw part.error;
      if (part.type === 'text-delta') request.emit({ type: 'message', text: part.text });
      if (part.type === 'reasoning-delta') request.emit({ type: 'thought', text: part.text });
    }
    signal.throwIfAborted();
    const step = await result.finalStep;
    if (
      step.finishReason === 'error' ||
      (step.finishReason === 'other' && step.rawFinishReason === undefined)
    )
      throw new Error('The stream ended early');
    const received = (await result.responseMessages).filter(({ role }) => role === 'assistant');
    return {
      text: step.text,
      toolCalls: step.toolCalls.map((call) => ({
        providerId: call.toolCallId,
        name: call.toolName,
        input: call.input as unknown,
        problem: call.invalid ? messageOf(call.error) : null,
      })),
      messages: received,
      cutOff: step.finishReason === 'length',
      usage: usageOf(step.usage, { sent: [instructions, messages, tools], received }, price),
    };
  }

  private silent(): ModelFault {
    return new ModelFault(`said nothing for ${formatDuration(this.settings.timeout)}.`, {
      kind: 'SILENT',
      nextAction: 'Check its server, or raise its timeout in config.yml.',
      retries: 2,
    });
  }
}
