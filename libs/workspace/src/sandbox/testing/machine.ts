import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { type CommandOptions, runCommand } from '../../commands';
import { recordingControls } from '../../commands/testing/controls';
import { removeAll } from '../../files';
import { findProgram } from '../find-program';
import type { SandboxPolicy } from '../policy';
import { sandboxStatus } from '../probe';
import { Sandbox } from '../sandbox';

/** A user's machine in a folder, with a HOME and variables of its own in place of this process's. */
export class Machine {
  readonly root = mkdtempSync(join(tmpdir(), 'sandbox-'));
  readonly checkout = this.at('home/.countersign/workspaces/own');
  private readonly before = process.env;
  private readonly servers = [];

  constructor() {
    mkdirSync(this.checkout, { recursive: true });
    const bubblewrap = findProgram('bwrap', process.env['PATH']) ?? '/usr/bin/bwrap';
    const folders = new Set([dirname(process.execPath), '/usr/bin', '/bin', dirname(bubblewrap)]);
    process.env = { HOME: this.at('home'), PATH: [...folders].join(':') };
  }

  at(path: string): string {
    return join(this.root, path);
  }

  /** One that starts with `#!` is executable. */
  write(files: Record<string, string>): void {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(this.at(path)), { recursive: true });
      writeFileSync(this.at(path), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
    }
  }

  read(path: string): string {
    return readFileSync(this.at(path), 'utf8');
  }

  /** A web server on the machine's loopback, and the requests that reached it. */
  async listen(reply = 'from the machine'): Promise<{ port: number; requests: string[] }> {
    const requests = [];
    const server = createServer((request, response) => {
      requests.push(request.url);
      response.end(reply);
    }).listen(0, '127.0.0.1');
    this.servers.push(server);
    await once(server, 'listening');
    return { port: (server.address() as AddressInfo).port, requests };
  }

  async sandbox(policy: Partial<SandboxPolicy> = {}): Promise<Sandbox> {
    const scratch = this.at('home/.countersign/sandboxes');
    const { backend, message } = await sandboxStatus('auto', scratch);
    if (!backend) throw new Error(message);
    const hidden = [this.at('home/.countersign'), this.at('home/shop')];
    return new Sandbox(backend, { checkout: this.checkout, scratch, hidden, network: 'listed' }).with(policy);
  }

  async run(
    command: CommandOptions['command'],
    policy: Partial<SandboxPolicy> = {},
    options: Partial<CommandOptions> = {},
  ) {
    const controls = recordingControls({ sandbox: await this.sandbox(policy), ...options });
    const result = await runCommand({
      ...controls,
      command,
      cwd: policy.checkout ?? this.checkout,
      env: { ROOT: this.root },
    });
    return { ...result, ...controls.output };
  }

  async remove(): Promise<void> {
    process.env = this.before;
    for (const server of this.servers) server.close();
    await removeAll(this.root);
  }
}
