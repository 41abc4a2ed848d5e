import { existsSync } from 'node:fs';
import { CountersignError } from '@countersign/core';
import { type Client, connect, type Output, repoOption, targetOption, textOption, withSpinner } from '../kit';
import { findOrAddProject, projectAddress } from '../projects/projects';
import { sayWhereWorkStarts } from '../projects/whereabouts';
import { findSession, type Session } from './find';
import { followSetup } from './follow';
import { OpenWorkspaceDocument, StartSessionDocument } from './sessions.generated';

export const startOptions = {
  repo: repoOption,
  targetBranch: targetOption,
  description: textOption('--description <text>', 'more about the change than the prompt says'),
  changeType: textOption('--type <type>', 'the change type, such as fix, which may add checks'),
};

export interface StartInput {
  prompt: string;
  repo?: string;
  targetBranch?: string;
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
  const folder = await projectAddress(repo);
  const client = await connect(output);
  const project = await findOrAddProject(client, output, folder);
  const { targetBranch } = input;
  await sayWhereWorkStarts(client, output, { project, address: folder, targetBranch, canChoose: true });
  const started = await withSpinner(output, 'Making the workspace', () =>
    client.request(StartSessionDocument, { input: { projectId: project.id, ...input } }),
  );
  return { client, session: await findSession(client, started.startSession.id) };
}

/** The project's folder in the session's workspace, once its setup has ended. */
export async function openWorkspace(client: Client, output: Output, session: Session): Promise<string> {
  if (session.status !== 'OPEN') {
    const message = `Session ${session.shortId} is ${session.status.toLowerCase()}. Leave out --session to start a new one.`;
    throw new CountersignError('CONFLICT', message);
  }
  await followSetup(client, output, session);
  const opened = await withSpinner(output, 'Opening the workspace', () =>
    client.request(OpenWorkspaceDocument, { input: { sessionId: session.id } }),
  );
  if (existsSync(opened.openWorkspace)) return opened.openWorkspace;
  throw new CountersignError(
    'UNAVAILABLE',
    `The workspace of session ${session.shortId} is on the server's machine. Run this there, or use \`countersign run\` or \`countersign mcp\`.`,
  );
}
