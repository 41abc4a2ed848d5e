import { formatDuration, messageOf, type ModelSettings } from '@countersign/core';
import type { ModelMessage, Warning } from 'ai';
import type { ToolDescription } from '../tool-call';
import type { TranscriptEvent, Usage } from '../transcript';
import { conceding, type Concession, nextConcession } from './concessions';
import { diagnose } from './diagnose';
import { type Ending, endingOf } from './endings';
import { ModelFault } from './model-fault';
import { connect } from './providers';
import { truncation, usageOf } from './usage';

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
  /** With a fault, the reply must not be used, though it is paid for. */
  ending: Ending;
  usage: Usage & { model: string };
  /** What the SDK changed about the request or left out of it, and what the server would not take. */
  warnings: string[];
}

/** One model of config.yml. It makes single calls: retries, tools and fallbacks are its caller's. */
export class Model {
  private readonly concessions = new Set<Concession>();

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
      const concession =
        fault.diagnosis.refused === 'form' &&
        nextConcession(fault.message, request.messages, this.concessions);
      if (!concession) throw fault;
      this.concessions.add(concession);
    } finally {
      clearTimeout(watchdog);
    }
    return this.call(request);
  }

  private async stream(request: ModelRequest, onLife: () => void): Promise<ModelReply> {
    const { jsonSchema, Output, streamText } = await import('ai');
    const { instructions, tools, replySchema, signal } = request;
    const {
      provider,
      structuredOutput = provider === 'openai',
      price,
      maxOutputTokens,
      reasoning,
    } = this.settings;
    const messages = conceding(request.messages, this.concessions);
    const plain = this.concessions.has('extras');
    const enforced = structuredOutput && !plain ? replySchema : null;
    const result = streamText({
      model: await connect(this.settings, this.env, plain),
      ...(instructions && { instructions }),
      messages,
      maxOutputTokens,
      reasoning,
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
        anthropic: plain ? {} : { cacheControl: { type: 'ephemeral' } },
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
    const received = (await result.responseMessages).filter(({ role }) => role === 'assistant');
    const sent = { instructions, messages, tools };
    return {
      text: step.text,
      toolCalls: step.toolCalls.map((call) => ({
        providerId: call.toolCallId,
        name: call.toolName,
        input: call.input as unknown,
        problem: call.invalid ? messageOf(call.error) : null,
      })),
      messages: received,
      ending: truncation(step.usage.inputTokens ?? 0, sent, this.settings) ?? endingOf(step),
      usage: { ...usageOf(step.usage, { sent, received }, price), model: step.response.modelId },
      warnings: [
        ...(step.warnings ?? []).flatMap(inWords),
        ...(this.concessions.has('file') ? ['Its server refused an image or a PDF, so it sees none.'] : []),
      ],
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

/** One about the schemas that we send is of no use to the user, who can change only the settings. */
function inWords(warning: Warning): string | [] {
  const text =
    'message' in warning ? warning.message : (warning.details ?? `It does not support ${warning.feature}.`);
  return /schema/i.test(text) ? [] : text;
}
