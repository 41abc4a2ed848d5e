import type { ForgeKind, ForgeSettings } from '../config';
import { CountersignError } from '../errors';
import { truncate } from '../text';

/** Where a git remote points, without its credentials. */
export interface RemoteAddress {
  /** Null for SSH, whose host may be an alias. */
  origin: string | null;
  host: string;
  path: string;
}

export const HOW_TO_ADD_A_FORGE =
  'Set up its forge with `countersign forge add`, and Countersign lands through pull requests.';

const SCP_LIKE = /^(?:[^@/:]+@)?(\w[\w.-]*):(?!\/\/|:)(.+)$/;
const PROTECTION = /protected branch|GH006|GH013|rule violations|not allowed to push|pull request/i;
const KINDS_BY_HOST: [RegExp, ForgeKind][] = [
  [/github|\.ghe\.com$/, 'github'],
  [/gitlab/, 'gitlab'],
  [/gitea|forgejo|codeberg/, 'gitea'],
];

/** Null for a folder, and for whatever else no forge serves. */
export function parseRemoteAddress(text: string): RemoteAddress | null {
  const [, host, path] = SCP_LIKE.exec(text) ?? [];
  const url = URL.parse(host === undefined ? text : `ssh://${host}/${path ?? ''}`);
  if (!url || !['http:', 'https:', 'ssh:'].includes(url.protocol)) return null;
  return {
    origin: url.protocol === 'ssh:' ? null : url.origin,
    host: url.hostname,
    path: url.pathname.replace(/(?:\.git)?\/*$/, '').replace(/^\/+/, ''),
  };
}

/** The repository's path on this forge, such as `acme/shop`. Null when the remote is elsewhere. */
export function repositoryOn(forge: ForgeSettings, { origin, host, path }: RemoteAddress): string | null {
  const home = new URL(forge.url);
  const folder = home.pathname.replace(/^\/(.+)|^\/$/, (_, inner?: string) => (inner ? `${inner}/` : ''));
  const isHere =
    origin === null
      ? [home.hostname, forge.sshHost?.toLowerCase()].includes(webHostOf(host))
      : origin === home.origin && path.startsWith(folder);
  const repository = origin === null ? path : path.slice(folder.length);
  return isHere && repository.includes('/') ? repository : null;
}

/** What a remote's address tells of its forge. The kind shows only in some hosts' names. */
export function guessForge({ origin, host }: RemoteAddress): { url: string; kind: ForgeKind | null } {
  const kind = KINDS_BY_HOST.find(([pattern]) => pattern.test(webHostOf(host)))?.[1] ?? null;
  return { url: origin ?? `https://${webHostOf(host)}`, kind };
}

/** Reads `12`, `#12` or the address of an issue in the repository at `repositoryUrl`. */
export function parseIssueNumber(typed: string, repositoryUrl: string): number {
  const text = typed.trim();
  const [, home, digits] =
    /^(?:#?|(.+?)(?:\/-)?\/(?:issues|work_items)\/)([1-9]\d{0,8})\/?(?:[?#].*)?$/.exec(text) ?? [];
  if (digits === undefined) {
    const message = `"${truncate(text, 80)}" names no issue. Give its number or its address.`;
    throw new CountersignError('BAD_INPUT', message);
  }
  if (home !== undefined && home.toLowerCase() !== repositoryUrl.toLowerCase()) {
    const message = `That issue is not one of ${repositoryUrl}. Start it in the project that it belongs to.`;
    throw new CountersignError('BAD_INPUT', message);
  }
  return Number(digits);
}

/** Whether what git printed for a refused push speaks of a branch's protection. */
export function namesProtection(gitOutput: string): boolean {
  return PROTECTION.test(gitOutput);
}

/** GitHub and GitLab also serve SSH on port 443 of a host of its own. */
function webHostOf(sshHost: string): string {
  return sshHost.toLowerCase().replace(/^(?:ssh\.(?=github\.com$)|altssh\.(?=gitlab\.com$))/, '');
}
