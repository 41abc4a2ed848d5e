import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import type { CliOptions } from './command';
import { eventually } from './eventually';

export const KEYS = { enter: '\r', escape: '\u001b', down: '\u001b[B', tab: '\t', ctrlC: '\u0003' };

/** A command on a real pseudo-terminal, which `script` provides. */
export class Terminal {
  /** All that was printed, with its escape sequences. */
  raw = '';
  readonly exitCode: Promise<number | null>;
  private readonly child: ChildProcessWithoutNullStreams;
  private seen = 0;

  constructor(command: string[], { cwd, env }: CliOptions) {
    const words = command.map((word) => `'${word.replaceAll("'", `'\\''`)}'`);
    const line = `stty cols 200 rows 50; exec ${words.join(' ')}`;
    const args =
      process.platform === 'darwin' ? ['-q', '/dev/null', 'sh', '-c', line] : ['-qefc', line, '/dev/null'];
    this.child = spawn('script', args, { cwd, env: { TERM: 'xterm-256color', ...env } });
    this.child.stdout.setEncoding('utf8').on('data', (text: string) => (this.raw += text));
    this.child.stdin.on('error', () => undefined);
    this.exitCode = once(this.child, 'close').then(() => this.child.exitCode);
  }

  get text(): string {
    return stripVTControlCharacters(this.raw).replaceAll('\r', '');
  }

  /** Waits for text that comes after what was last waited for. */
  async shows(expected: string): Promise<void> {
    this.seen = await eventually(() => {
      const at = this.text.indexOf(expected, this.seen);
      if (at === -1) throw new Error(`The terminal did not show "${expected}":\n${this.text}`);
      return at + expected.length;
    });
  }

  type(keys: string): void {
    this.child.stdin.write(keys);
  }

  async answer(prompt: string, keys: string): Promise<void> {
    await this.shows(prompt);
    this.type(keys);
  }
}
