import type { ForgePerson } from '@countersign/core';
import { z } from 'zod';
import type { Forge } from '../forge';
import { type ForgeHttp, onStatus } from '../http';
import { person } from '../shared';
import { GiteaIssues } from './issues';
import { GiteaPulls } from './pulls';

const WRITING = ['write', 'admin', 'owner'];
const permissionSchema = z.object({ permission: z.string() });
const teamsSchema = z.array(
  z.object({ id: z.number(), permission: z.string(), units_map: z.record(z.string(), z.string()).nullish() }),
);

export function giteaRepository(http: ForgeHttp, path: string): Forge {
  const root = `/repos/${path}`;
  return {
    pulls: new GiteaPulls(http, path),
    issues: new GiteaIssues(http, root),
    hasWriter: (who) =>
      http
        .get(permissionSchema, `${root}/collaborators/${encodeURIComponent(who.login)}/permission`)
        .then(({ permission }) => WRITING.includes(permission))
        .catch(onStatus([404], () => false))
        .catch(onStatus([403], () => isWriterSeenByPeer(http, root, who))),
  };
}

/**
 * Only a repository's admin may ask for another's permission. Anyone may list who can be assigned: the writers,
 * and the members of teams that only read. Where there is such a team, only a team that writes vouches for someone.
 */
async function isWriterSeenByPeer(
  http: ForgeHttp,
  root: string,
  { id, login }: ForgePerson,
): Promise<boolean> {
  if (!(await http.get(z.array(person), `${root}/assignees`)).some((one) => one.id === id)) return false;
  // A repository of a person has no teams.
  const teams = await http.get(teamsSchema, `${root}/teams`).catch(onStatus([405], () => []));
  const writing = teams.filter(({ permission, units_map }) =>
    WRITING.includes(units_map?.['repo.code'] ?? permission),
  );
  if (writing.length === teams.length) return true;
  for (const team of writing) {
    const member = await http
      .get(person, `/teams/${team.id}/members/${encodeURIComponent(login)}`)
      .catch(onStatus([403, 404], () => null));
    if (member) return true;
  }
  return false;
}
