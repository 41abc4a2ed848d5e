import { z } from 'zod';
import type { Forge } from '../forge';
import { type ForgeHttp, onStatus } from '../http';
import { GithubIssues } from './issues';
import { GithubPulls } from './pulls';

const permissionSchema = z.object({ permission: z.string() });

export function githubRepository(http: ForgeHttp, path: string): Forge {
  return {
    pulls: new GithubPulls(http, path),
    issues: new GithubIssues(http, path),
    hasWriter: ({ login }) =>
      http.get(permissionSchema, `/repos/${path}/collaborators/${encodeURIComponent(login)}/permission`).then(
        ({ permission }) => permission === 'admin' || permission === 'write',
        onStatus([403, 404], () => false),
      ),
  };
}
