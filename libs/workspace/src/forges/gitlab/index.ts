import { z } from 'zod';
import type { Forge } from '../forge';
import { type ForgeHttp, onStatus } from '../http';
import { GitlabIssues } from './issues';
import { GitlabPulls } from './pulls';
import { DEVELOPER, projectRoot } from './schemas';

const memberSchema = z.object({ access_level: z.coerce.number() });

export function gitlabRepository(http: ForgeHttp, path: string): Forge {
  const root = projectRoot(path);
  return {
    pulls: new GitlabPulls(http, path),
    issues: new GitlabIssues(http, root),
    hasWriter: ({ id }) =>
      http.get(memberSchema, `${root}/members/all/${id}`).then(
        (member) => member.access_level >= DEVELOPER,
        onStatus([404], () => false),
      ),
  };
}
