import { type CommandOptions, type CommandResult, runCommand, succeeded } from '@countersign/workspace';
import type { Agent, TurnHost, TurnOutcome, TurnRequest } from '../agent';
import { AttachedFiles, attachmentsSoFar } from '../attachments';
import { estimateTokens } from '../models/usage';
import { recap } from '../recap';
import { replyFormat } from '../reply-format';
import { type AgentProgram, surroundingsOf } from '../surroundings/agent-surroundings';

const STDERR_SHOWN = 4000;

export type CommandAgentOptions = AgentProgram & Pick<CommandOptions, 'outputLimitBytes' | 'timeoutMs'>;

/** Any program: the prompt on stdin, the reply on stdout. */
export class CommandAgent implements Agent {
  constructor(private readonly options: CommandAgentOptions) {}

  async takeTurn(turn: TurnRequest, host: TurnHost): Promise<TurnOutcome> {
    // One that only reads gets a fresh scratch checkout, so nothing is left of its first try.
    if (turn.resumed && turn.access === 'write') {
      const message = 'The server stopped while the command ran.';
      return { outcome: 'failed', kind: 'INTERRUPTED', message, nextAction: 'Its work so far is kept.' };
    }
    const files = await AttachedFiles.write(attachmentsSoFar(turn));
    return this.run(turn, files, host).finally(() => files.remove());
  }

  private async run(turn: TurnRequest, files: AttachedFiles, host: TurnHost): Promise<TurnOutcome> {
    const { url, token } = await host.mcpServer();
    const readable = [...(this.options.readable ?? []), ...files.folders];
    const { sandbox, env } = await surroundingsOf({ ...this.options, readable }, host, url);
    const input = host.redactor.redact(inputOf(turn, [...files.describe(), ...(await host.takeSteering())]));
    const output = { stdout: '', stderr: '' };
    const result = await runCommand({
      ...this.options,
      env: { ...env, COUNTERSIGN_MCP_URL: url, COUNTERSIGN_MCP_TOKEN: token },
      sandbox,
      cwd: turn.directory,
      input,
      signal: turn.signal,
      redactor: host.redactor,
      onOutput: (stream, text) => {
        output[stream] += text;
        if (stream === 'stdout') host.emit({ type: 'message', text });
      },
    });
    // A command reports no usage. What passed through it is the least that a budget should count.
    await host.spend({
      inputTokens: estimateTokens(input),
      outputTokens: estimateTokens(output.stdout),
    });
    if (result.outcome === 'cancelled') return { outcome: 'cancelled' };
    if (succeeded(result)) return { outcome: 'replied', reply: output.stdout.trim() };
    return failureOf(result, output.stderr.trim().slice(-STDERR_SHOWN).toWellFormed());
  }
}

function inputOf(turn: TurnRequest, more: readonly string[]): string {
  const parts = [turn.instructions, replyFormat(turn.replySchema), turn.context, ...recap(turn.history)];
  return `${[...parts, turn.prompt, ...more].filter(Boolean).join('\n\n')}\n`;
}

function failureOf({ outcome, exitCode, error }: CommandResult, stderr: string): TurnOutcome {
  const message = [error ?? `The command exited with ${exitCode ?? 'no code'}.`, stderr]
    .filter(Boolean)
    .join('\n');
  const kind = outcome === 'error' ? 'UNAVAILABLE' : outcome === 'timed_out' ? 'SILENT' : 'CRASHED';
  return { outcome: 'failed', kind, message, nextAction: 'Check its command in config.yml, then try again.' };
}
