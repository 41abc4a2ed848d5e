import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { DataFolder, Git, sandboxStatus, SCRATCH_FOLDER } from '@countersign/workspace';
import { DEMO_FILES } from '../../serve/installation';

/** What the demo has in common with the user's environment. */
const KEPT_VARIABLES = /^(?:LANG|LC_.*|TZ|TERM|COLORTERM|NO_COLOR|TMPDIR)$/;

/** The demo's throw-away folder: a repository, a data folder, a HOME and the scripts that play the agents. */
export class Stage {
  readonly root = realpathSync(mkdtempSync(path.join(tmpdir(), 'countersign-demo-')));
  readonly repository = path.join(this.root, 'shop');

  /** From here on, this process and all that it starts know nothing of the user's settings, keys or data. */
  async enter(postgresFolder: string): Promise<void> {
    const programs = [path.dirname(process.execPath), postgresFolder, process.env['PATH']];
    const home = path.join(this.root, 'home');
    mkdirSync(home);
    for (const name of Object.keys(process.env)) {
      if (!KEPT_VARIABLES.test(name)) Reflect.deleteProperty(process.env, name);
    }
    Object.assign(process.env, {
      HOME: home,
      PATH: programs.join(path.delimiter),
      COUNTERSIGN_HOME: path.join(this.root, 'data'),
      GIT_CONFIG_NOSYSTEM: '1',
    });
    cpSync(DEMO_FILES, this.root, { recursive: true });
    await Promise.all([this.createRepository(), this.castAgents()]);
  }

  workPackage(): string {
    return readFileSync(path.join(this.root, 'package.yml'), 'utf8');
  }

  async history(): Promise<string[]> {
    return (await new Git(this.repository).text(['log', '--graph', '--format=%h %s'])).split('\n');
  }

  remove(): void {
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  private async createRepository(): Promise<void> {
    const git = new Git(this.repository, { GIT_CONFIG_NOSYSTEM: '1' });
    await git.text(['init', '--initial-branch=main']);
    await git.text(['config', 'user.name', 'Countersign demo']);
    await git.text(['config', 'user.email', 'demo@example.com']);
    await git.text(['add', '--all']);
    await git.text(['commit', '--message', 'Start the shop']);
  }

  private async castAgents(): Promise<void> {
    const script = (role: string): object => ({
      command: [process.execPath, path.join(this.root, `agents/${role}.mjs`)],
    });
    const { state } = await sandboxStatus('auto', path.join(this.root, SCRATCH_FOLDER));
    const settings = {
      // These agents are our own scripts, so no one need be asked where there is no sandbox.
      sandbox: state === 'ON' ? 'auto' : 'off',
      agents: { 'scripted-developer': script('developer'), 'scripted-qa': script('qa') },
      roles: { developer: 'scripted-developer', qa: 'scripted-qa' },
    };
    return new DataFolder().writeSettingsText(JSON.stringify(settings, null, 2));
  }
}
