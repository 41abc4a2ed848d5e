import {
  proxyOverrides,
  secretVariablesOf,
  tokenVariablesOf,
  type Limits,
  type ProxySettings,
  type Settings,
} from '@countersign/core';
import type { DataFolder, ProcessRole } from '@countersign/workspace';
import { ProcessIdentity } from './team/process-identity';

/** What this process was started with. */
export class ServerConfig {
  readonly dataFolder: DataFolder;
  readonly databaseUrl: string;
  readonly sharesDatabase: boolean;
  readonly role: ProcessRole;
  readonly identity: ProcessIdentity;
  readonly host: string;
  readonly token: string;
  readonly webRoot: string;
  readonly version: string;
  settings: Settings;
  private readonly proxyOverrides = proxyOverrides(process.env);

  constructor(values: Omit<ServerConfig, 'identity' | 'limits' | 'proxy' | 'hiddenVariables'>) {
    this.dataFolder = values.dataFolder;
    this.databaseUrl = values.databaseUrl;
    this.sharesDatabase = values.sharesDatabase;
    this.role = values.role;
    this.identity = new ProcessIdentity(values.databaseUrl);
    this.host = values.host;
    this.token = values.token;
    this.webRoot = values.webRoot;
    this.version = values.version;
    this.settings = values.settings;
  }

  get limits(): Limits {
    return this.settings.limits;
  }

  get proxy(): ProxySettings {
    const { publicUrl = this.settings.publicUrl, trustedProxies = this.settings.trustedProxies } =
      this.proxyOverrides;
    return { publicUrl, trustedProxies };
  }

  /** The variables that hold our own keys. No command gets them. */
  get hiddenVariables(): string[] {
    const { models, webhooks, telegram } = this.settings;
    return [
      ...Object.values(models).flatMap(secretVariablesOf),
      ...Object.values(webhooks).map((webhook) => webhook.secretEnv),
      ...Object.values(this.settings.forges).flatMap(tokenVariablesOf),
      ...(telegram ? [telegram.tokenEnv] : []),
    ];
  }
}
