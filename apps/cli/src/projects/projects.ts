import { CountersignError } from '@countersign/core';
import { isGitUrl } from '@countersign/workspace';
import { type Client, type Line, type Output, paint, shellWord, withSpinner } from '../kit';
import {
  AddProjectDocument,
  ProjectByIdDocument,
  type ProjectDetailFragment,
  ProjectPathsDocument,
  ProjectsDocument,
} from './projects.generated';

export type Project = ProjectDetailFragment;

/** The folder that `--repo` names, or else the project around the current folder. */
export async function projectFolder(repo: string | undefined): Promise<string> {
  const { locateProject } = await import('./locate');
  return locateProject(repo);
}

/** As `projectFolder`, where a git URL may stand in its place. */
export async function projectAddress(repo: string | undefined): Promise<string> {
  return repo !== undefined && isGitUrl(repo) ? repo : projectFolder(repo);
}

/** Adds the folder, or finds it, and tells the user when its rules are not what they may expect. */
export async function addProject(
  client: Client,
  output: Output,
  path: string,
  targetBranch?: string,
): Promise<Project> {
  const { addProject: project } = await withSpinner(output, `Reading ${path}`, () =>
    client.request(AddProjectDocument, { input: { path, targetBranch } }),
  );
  return warnOfRules(output, project);
}

/** Only an admin may add a project, so it is looked for first. */
export async function findOrAddProject(client: Client, output: Output, path: string): Promise<Project> {
  const known = await withSpinner(output, `Reading ${path}`, () => knownProject(client, path));
  return known ? warnOfRules(output, known) : addProject(client, output, path);
}

/** The project at this folder or URL, or else the one that was added by the URL of this clone's origin. */
export async function knownProject(client: Client, path: string): Promise<Project | null> {
  const { projects } = await client.request(ProjectPathsDocument, {});
  const found =
    projects.find((each) => each.path === path) ?? (await (await import('./locate')).byUrl(projects, path));
  return found ? (await client.request(ProjectByIdDocument, { id: found.id })).project : null;
}

function warnOfRules(output: Output, project: Project): Project {
  for (const message of [project.rules.error, project.rules.notice]) {
    if (message) output.warn(message);
  }
  return project;
}

export async function listProjects(client: Client): Promise<Project[]> {
  return (await client.request(ProjectsDocument, {})).projects;
}

export async function findProject(client: Client, repo: string | undefined): Promise<Project> {
  const path = await projectAddress(repo);
  const project = await knownProject(client, path);
  if (project) return project;
  const message = `${path} is not a project yet. Add it with: countersign project add ${shellWord(path)}`;
  throw new CountersignError('NOT_FOUND', message);
}

export function checkNames({ rules }: Project): string {
  if (rules.error) return 'unreadable';
  if (rules.checks.length === 0) return 'none';
  return rules.checks.map(({ name }) => name).join(', ') + (rules.source === 'DETECTED' ? ' (detected)' : '');
}

export function projectLine(project: Project): Line {
  return [
    'Project ',
    paint('bold', project.name),
    ` lands on ${project.targetBranch}. Checks: ${checkNames(project)}.`,
  ];
}
