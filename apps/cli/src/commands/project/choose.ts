import path from 'node:path';
import { CountersignError, shortId } from '@countersign/core';
import { type Client, optionalArgument, repoOption } from '../../kit';
import { findProject } from '../../projects/projects';
import { ProjectNamesDocument, type ProjectNamesQuery } from './project.generated';

type Named = ProjectNamesQuery['projects'][number];

const SHORTEST_ID = 4;

export const projectParameters = {
  named: optionalArgument('project', 'its name, id, folder or git URL (default: the current repository)'),
  repo: repoOption,
};

/** The folder may be gone, so a project is first looked for by what the server knows of it. */
export async function chooseProject(
  client: Client,
  { named, repo }: { named?: string; repo?: string },
  { orLost = false } = {},
): Promise<Pick<Named, 'id' | 'name' | 'path'>> {
  if (named && repo) throw new CountersignError('BAD_INPUT', 'Name the project once: leave out --repo.');
  const word = named ?? repo;
  const { projects } = await client.request(ProjectNamesDocument, {});
  const matching = word === undefined ? [] : projects.filter((project) => answersTo(project, word));
  if (matching.length > 0) return theOnly(matching);
  return findProject(client, word).catch((error: unknown) => {
    const lost = orLost && word === undefined ? outermost(projects.filter((project) => project.lost)) : [];
    if (lost.length === 0) throw error;
    return theOnly(lost);
  });
}

function answersTo({ id, name, path: address }: Named, word: string): boolean {
  return (
    [name, address].includes(word) ||
    address === path.resolve(word) ||
    (word.length >= SHORTEST_ID && id.startsWith(word))
  );
}

/** Projects in the folders of another move with it. */
function outermost(projects: readonly Named[]): Named[] {
  return projects.filter((inner) => !projects.some((outer) => inner.path.startsWith(outer.path + path.sep)));
}

function theOnly(projects: readonly Named[]): Named {
  const [only, another] = projects;
  if (only && !another) return only;
  const choices = projects.map(({ id, path: address }) => `\n  ${shortId(id)}  ${address}`).join('');
  throw new CountersignError(
    'BAD_INPUT',
    `That could be more than one project. Name one by its id:${choices}`,
  );
}
