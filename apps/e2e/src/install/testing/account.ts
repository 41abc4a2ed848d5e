import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import path from 'node:path';
import { type CliResult, createPrivateFolder, RunningCommand } from '../../harness';

export const IS_ROOT = process.getuid() === 0;
const NOBODY = 65534;

/** How this machine reaches npm's registry and conda-forge. Nothing else of its environment is let through. */
const NETWORK_VARIABLE = /^(NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|CURL_CA_BUNDLE|(HTTPS?|NO)_PROXY)$/i;
const NPM_NETWORK_SETTINGS = ['registry', 'cafile', 'proxy', 'https-proxy'];

function npmSetting(name: string): string {
  return execFileSync('npm', ['config', 'get', name], { encoding: 'utf8', stdio: 'pipe' }).trim();
}

const NETWORK = Object.fromEntries([
  ...Object.entries(process.env).filter(([name]) => NETWORK_VARIABLE.test(name)),
  ...NPM_NETWORK_SETTINGS.map((name) => [`npm_config_${name.replace('-', '_')}`, npmSetting(name)]).filter(
    ([, value]) => value !== 'null',
  ),
]);

/** Someone with an empty HOME, and one Node on their PATH. */
export class Account {
  readonly home = createPrivateFolder('user');
  /** Where `npm install -g` puts things. */
  readonly prefix: string;
  private readonly identity: { uid?: number; gid?: number };
  private readonly env: Record<string, string>;

  constructor(user: 'root' | 'ordinary', nodePath: string, prefix?: string) {
    this.identity = IS_ROOT && user === 'ordinary' ? { uid: NOBODY, gid: NOBODY } : {};
    this.prefix = prefix ?? createPrivateFolder('prefix');
    if (prefix === undefined) this.own(this.prefix);
    chmodSync(this.prefix, 0o755);
    this.own(this.home);
    // bubblewrap mounts nothing below a folder that its user may enter but not list.
    chmodSync(path.dirname(this.home), 0o755);
    this.env = {
      ...NETWORK,
      HOME: this.home,
      PATH: [path.join(this.prefix, 'bin'), nodePath].join(path.delimiter),
      npm_config_prefix: this.prefix,
      // Only its owner can use npm's cache.
      ...(this.identity.uid === undefined && { npm_config_cache: npmSetting('cache') }),
    };
  }

  /** Runs a program to its end, and throws unless it exits with `expectedCode`. */
  async run([program, ...args]: string[], cwd = this.home, expectedCode = 0): Promise<CliResult> {
    const result = await new RunningCommand(program, args, { ...this.identity, cwd, env: this.env }).result;
    if (result.code === expectedCode) return result;
    throw new Error(
      `${[program, ...args].join(' ')} exited with ${result.code}:\n${result.stdout}\n${result.stderr}`,
    );
  }

  own(folder: string): void {
    if (this.identity.uid !== undefined) execFileSync('chown', ['-R', `${NOBODY}:${NOBODY}`, folder]);
  }
}
