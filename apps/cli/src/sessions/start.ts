import { CountersignError } from '@countersign/core';
import { type Client, connect, type Output, repoOption, textOption, withSpinner } from '../kit';
import { addProject, projectFolder } from '../projects/projects';
import { findSession, type Session } from './find';
import { StartSessionDocument } from './sessions.generated';

export const startOptions = {
  repo: repoOption,
  description: textOption('--description <text>', 'more about the change than the prompt says'),
  changeType: textOption('--type <type>', 'the change type, such as fix, which may add checks'),
};

export interface StartInput {
  prompt: string;
  repo?: string;
  description?: string;
  changeType?: string;
}

/** A session, and the server that has it. */
export interface Reached {
  client: Client;
  session: Session;
}

export async function startSession(output: Output, { repo, ...input }: StartInput): Promise<Reached> {
  // A wrong folder must not cost the start of a server.
  const folder = await projectFolder(repo);
  const client = await connect(output);
  const project = await addProject(client, output, folder);
  const started = await withSpinner(output, 'Making the workspace', () =>
    client.request(StartSessionDocument, { input: { projectId: project.id, ...input } }),
  );
  return { client, session: await findSession(client, started.startSession.id) };
}

export function workspaceOf({ shortId, status, workspacePath }: Session): string {
  if (status === 'OPEN' && workspacePath) return workspacePath;
  const cause = status === 'OPEN' ? 'has no workspace' : `is ${status.toLowerCase()}`;
  throw new CountersignError(
    'CONFLICT',
    `Session ${shortId} ${cause}. Leave out --session to start a new one.`,
  );
}
