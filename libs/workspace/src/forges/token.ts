import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { ForgeSettings } from '@countersign/core';
import { type Credentials, ForgeError } from './http';

const CLIENT_TIMEOUT_MS = 15_000;
const NO_UPDATE_CHECKS = { GH_NO_UPDATE_NOTIFIER: '1', GLAB_CHECK_UPDATE: 'false' };

/** A forge's token: from its variable, or else from gh or glab. */
export class ForgeToken implements Credentials {
  private fromClient: string | null = null;

  constructor(private readonly settings: ForgeSettings) {}

  async token(): Promise<string> {
    const { tokenEnv, url } = this.settings;
    const token =
      tokenEnv === undefined ? (this.fromClient ??= await this.askClient()) : process.env[tokenEnv]?.trim();
    // Anything else would make fetch quote it in an error.
    if (token && /^[!-~]+$/.test(token)) return token;
    throw new ForgeError(401, '', `There is no usable token for ${url}. ${this.reject()}`);
  }

  reject(): string {
    this.fromClient = null;
    const { tokenEnv, kind, url } = this.settings;
    if (tokenEnv !== undefined)
      return `Set ${tokenEnv} to a token that may write to the repository, and restart Countersign.`;
    const signIn = `${kind === 'gitlab' ? 'glab' : 'gh'} auth login --hostname ${new URL(url).host}`;
    return `Sign in with \`${signIn}\`, or give the forge a tokenEnv in config.yml.`;
  }

  private async askClient(): Promise<string> {
    const { host } = new URL(this.settings.url);
    const [program, args] =
      this.settings.kind === 'gitlab'
        ? ['glab', ['config', 'get', 'token', '--host', host]]
        : ['gh', ['auth', 'token', '--hostname', host]];
    const options = { cwd: '/', env: { ...process.env, ...NO_UPDATE_CHECKS }, timeout: CLIENT_TIMEOUT_MS };
    const { stdout } = await promisify(execFile)(program, args, options).catch(() => ({ stdout: '' }));
    return stdout.trim();
  }
}
