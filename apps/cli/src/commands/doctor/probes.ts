import { statfs } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { agentNames, listOf, plural } from '@countersign/core';
import {
  DataFolder,
  findPresets,
  Git,
  Repository,
  sandboxStatus,
  SCRATCH_FOLDER,
} from '@countersign/workspace';
import { findServer } from '../../kit/find-server';
import { readLocalRules } from '../../projects/local-rules';
import { locateProjectIfAny } from '../../projects/locate';
import { version } from '../../serve';
import { offerAgents } from '../agent/offer';
import { ServerHealthDocument } from './doctor.generated';
import { mcpProbe } from './mcp-probe';
import { postgresProbe } from './postgres-probe';
import { failed, type Finding, ok, type Probe, warning } from './probe';
import { projectsProbe } from './projects-probe';
import { rolesProbe } from './roles-probe';
import { storesProbe } from './stores-probe';

/** The first with `merge-tree --write-tree`. */
const OLDEST_GIT = '2.38';
const GIGABYTE = 2 ** 30;

export const PROBES: Record<string, Probe> = {
  async git() {
    const found = /\d+(\.\d+)+/.exec(await new Git(tmpdir()).text(['version']))?.[0] ?? '0';
    const isTooOld = found.localeCompare(OLDEST_GIT, 'en', { numeric: true }) < 0;
    return isTooOld ? failed(`${found} is too old. Install git ${OLDEST_GIT} or later.`) : ok(found);
  },

  async 'data folder'() {
    const { root } = new DataFolder();
    const { bavail, bsize } = await statfs(root);
    const free = (bavail * bsize) / GIGABYTE;
    const message = `${root}, ${free.toFixed(1)} GB free.`;
    return free < 1 ? warning(`${message} Make room, or set COUNTERSIGN_HOME to another disk.`) : ok(message);
  },

  PostgreSQL: postgresProbe,

  async settings() {
    await new DataFolder().readSettings();
    return ok('config.yml is valid or absent.');
  },

  async sandbox() {
    // A config.yml that cannot be read is the failure of the settings probe.
    const dataFolder = new DataFolder();
    const mode = (await dataFolder.readSettings().catch(() => null))?.sandbox.mode ?? 'auto';
    const { state, required, message } = await sandboxStatus(mode, dataFolder.path(SCRATCH_FOLDER));
    if (state === 'ON') return ok(message);
    return required ? failed(message) : warning(message);
  },

  roles: rolesProbe,

  async agents() {
    const settings = await new DataFolder().readSettings().catch(() => null);
    if (!settings) return warning('Not checked: correct config.yml first.');
    const offer = offerAgents(settings);
    if (offer) return warning(offer);
    const presets = findPresets(settings);
    const missing = presets.find(({ configured, installed }) => configured && !installed);
    if (missing) return failed(`${missing.title} is not on PATH. Install it with: ${missing.install}`);
    const spare = presets.filter(({ configured, installed }) => installed && !configured);
    const more = spare.map(({ name, title }) => ` To add ${title}: countersign agent add ${name}`);
    return ok(`${listOf(agentNames(settings))}.${more.join('.')}`);
  },

  async server() {
    const client = await findServer();
    if (!client) return ok('Not running. It starts when a command needs it.');
    const { system, projects } = await client.request(ServerHealthDocument, {});
    return system.version === version()
      ? ok(`${client.url}, with ${plural(projects.length, 'project')}.`)
      : warning(
          `${client.url} runs ${system.version}, and this command is ${version()}. Restart it: countersign stop`,
        );
  },

  'MCP servers': mcpProbe,

  projects: projectsProbe,

  stores: storesProbe,

  repository: inProject(async (folder) => {
    const { repository } = await Repository.discover(folder);
    const branch = await repository.defaultBranch();
    await repository.head(branch);
    return ok(`${folder}, on ${branch}.`);
  }),

  identity: inProject(async (folder) => {
    const identity = await (await Repository.discover(folder)).repository.identity();
    return identity
      ? ok(`Landings are committed as ${identity.name} <${identity.email}>.`)
      : failed('Git does not know who you are. Set user.name and user.email with: git config --global');
  }),

  checks: inProject(async (folder) => {
    const { checks } = await readLocalRules(folder);
    return checks.length > 0
      ? ok(listOf(checks.map(({ name }) => name)))
      : warning('None found, so every landing needs a waiver. Run countersign init and add yours.');
  }),
};

function inProject(probe: (folder: string) => Promise<Finding>): Probe {
  return async ({ repo }) => {
    const folder = await locateProjectIfAny(repo);
    return folder === null
      ? warning('Not checked: run this in a repository, or add --repo DIR.')
      : probe(folder);
  };
}
