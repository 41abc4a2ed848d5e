import { messageOf } from '@countersign/core';
import { DataFolder } from '@countersign/workspace';
import {
  type Line,
  openInBrowser,
  type Outcome,
  type Output,
  paint,
  signInLink,
  withSpinner,
} from '../../kit';
import { Client } from '../../kit/client';
import { locateProjectIfAny } from '../../projects/locate';
import { addProject, type Project, projectLine } from '../../projects/projects';
import { serve, stopServer } from '../../serve';
import { offerAgents } from '../agent/offer';
import { offerSetup } from '../setup/offer';
import { requireSharedDatabase } from './worker';

interface ServeInput {
  repo?: string;
  port?: number;
  host?: string;
  open: boolean;
  setup: boolean;
  worker: boolean;
}

export async function runServer(
  { repo, port, host, open, setup, worker }: ServeInput,
  output: Output,
): Promise<Outcome> {
  if (!worker) requireSharedDatabase('A server with --no-worker');
  const folder = await locateProjectIfAny(repo);
  output.progress('Starting the server');
  await serve({
    role: worker ? 'server and worker' : 'server',
    host,
    port,
    async onReady(url, { alreadyRunning, stopping }) {
      const client = new Client(url, await new DataFolder().operatorToken());
      const project = folder === null ? null : await addProjectOrWarn(client, output, folder);
      if (setup && project) await offerSetup({ client, output, project, signal: stopping });
      if (stopping.aborted) return;
      const link = await signInLink(client, '/');
      // A server that was running already goes on under a config.yml that is not valid.
      const offer = await new DataFolder().readSettings().then(offerAgents, () => null);
      if (alreadyRunning && (port ?? host) !== undefined) {
        output.warn('The running server keeps its address. To move it, first run: countersign stop');
      }
      output.finish({
        value: { url, link, alreadyRunning, project },
        lines: welcome(link, project, offer, alreadyRunning),
      });
      if (open && output.interactive) await openInBrowser(output, link);
    },
  });
  // Counts only when the server was stopped before it was ready.
  return { value: null, lines: [] };
}

export async function stopRunningServer(output: Output): Promise<Outcome> {
  const stopped = await withSpinner(output, 'Stopping the server', stopServer);
  return {
    value: { stopped },
    lines: [stopped ? 'Stopped the server.' : 'No server is running on this data folder.'],
  };
}

/** A repository that is not fit yet, such as one with no commit, is no reason to stop serving the others. */
function addProjectOrWarn(client: Client, output: Output, folder: string): Promise<Project | null> {
  return addProject(client, output, folder).catch((error: unknown) => {
    output.warn(messageOf(error));
    return null;
  });
}

function welcome(
  link: string,
  project: Project | null,
  offer: string | null,
  alreadyRunning: boolean,
): Line[] {
  return [
    alreadyRunning ? 'Countersign is already running. Sign in:' : 'Countersign is running. Sign in:',
    '',
    ['  ', paint('cyan', link)],
    '',
    ...(project
      ? [projectLine(project), 'Start a session with: countersign exec "PROMPT" -- COMMAND']
      : ['No project was added. Add a repository with: countersign project add DIR']),
    ...(offer ? [offer] : []),
    paint('dim', `Stop the server with${alreadyRunning ? '' : ' Ctrl-C, or'}: countersign stop`),
  ];
}
