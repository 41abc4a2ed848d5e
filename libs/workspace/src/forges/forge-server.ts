import type { ForgeSettings } from '@countersign/core';
import { z } from 'zod';
import type { Forge } from './forge';
import { giteaRepository } from './gitea';
import { githubRepository } from './github';
import { gitlabRepository } from './gitlab';
import { ForgeHttp } from './http';
import { ForgeToken } from './token';

const KINDS = {
  github: { apiOf: githubApi, pageSize: { per_page: 100 }, repository: githubRepository },
  gitlab: {
    apiOf: (url: string) => `${url}/api/v4`,
    pageSize: { per_page: 100 },
    repository: gitlabRepository,
  },
  gitea: { apiOf: (url: string) => `${url}/api/v1`, pageSize: { limit: 50 }, repository: giteaRepository },
};

const userSchema = z.union([
  z.object({ login: z.string() }).transform(({ login }) => login),
  z.object({ username: z.string() }).transform(({ username }) => username),
]);

/** One forge of config.yml. Its repositories share the token, what was read and the rate limit. */
export class ForgeServer {
  private readonly credentials: ForgeToken;
  private readonly http: ForgeHttp;

  constructor(readonly settings: ForgeSettings) {
    const { apiOf, pageSize } = KINDS[settings.kind];
    this.credentials = new ForgeToken(settings);
    this.http = new ForgeHttp(apiOf(settings.url), this.credentials, pageSize);
  }

  repository(path: string): Forge {
    return KINDS[this.settings.kind].repository(this.http, path);
  }

  /** Whose token it is. */
  user(): Promise<string> {
    return this.http.get(userSchema, '/user');
  }

  /** Makes git send the token to this forge alone. Unlike a password, a header never reaches a credential helper's store. */
  async gitEnvironment(): Promise<Record<string, string>> {
    const basic = Buffer.from(`oauth2:${await this.credentials.token()}`).toString('base64');
    return {
      GIT_CONFIG_COUNT: '1',
      GIT_CONFIG_KEY_0: `http.${this.settings.url}/.extraHeader`,
      GIT_CONFIG_VALUE_0: `Authorization: Basic ${basic}`,
    };
  }
}

/** An Enterprise Server has its API on its own host. */
function githubApi(url: string): string {
  const { hostname } = new URL(url);
  return hostname === 'github.com' || hostname.endsWith('.ghe.com')
    ? `https://api.${hostname}`
    : `${url}/api/v3`;
}
