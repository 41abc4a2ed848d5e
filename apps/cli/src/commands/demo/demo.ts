import { once } from 'node:events';
import { DataFolder, postgresPrograms } from '@countersign/workspace';
import { EXIT, type Line, type Outcome, type Output, paint, section, signInLink } from '../../kit';
import { Client } from '../../kit/client';
import { Interrupted } from '../../kit/exit-codes';
import { addProject } from '../../projects/projects';
import { serve } from '../../serve';
import { ApproveWorkPackageDocument, ImportWorkPackageDocument } from '../package/package.generated';
import { checkReceipts } from '../record/trust';
import { describeCommit } from '../record/verify';
import { play } from './play';
import type { Audience } from './questions';
import { Stage } from './stage';

export async function runDemo(yes: boolean, output: Output): Promise<Outcome> {
  const unattended = yes || !output.interactive;
  // Before the stage is entered, since a PostgreSQL that was fetched lives in the user's own cache.
  const postgres = await postgresPrograms();
  const stage = new Stage();
  output.print(...opening(stage));
  output.progress('Starting a server');
  const outcomes: Outcome[] = [];
  try {
    await stage.enter(postgres);
    await serve({
      port: 0,
      temporary: true,
      async onReady(url, { stopping }) {
        const client = new Client(url, await new DataFolder().operatorToken());
        const audience = { client, output, unattended, stopping };
        const show = async (): Promise<void> => {
          outcomes.push(await perform(audience, stage));
          if (!unattended) await lookAround(audience);
        };
        if (!stopping.aborted) await Promise.race([once(stopping, 'abort'), show()]);
      },
    });
  } catch (error) {
    if (!(error instanceof Interrupted)) throw error;
  } finally {
    stage.remove();
  }
  const [outcome] = outcomes;
  if (!outcome) throw new Interrupted('Stopped the demo, and deleted its folder.');
  return outcome;
}

async function perform(audience: Audience, stage: Stage): Promise<Outcome> {
  const { client, output } = audience;
  const { id: projectId } = await addProject(client, output, stage.repository);
  const { result } = await client.request(ImportWorkPackageDocument, {
    input: { projectId, text: stage.workPackage() },
  });
  await client.request(ApproveWorkPackageDocument, { input: { workPackageId: result.id } });

  if (!audience.unattended)
    output.print([
      'Watch it in the Action Center: ',
      paint('cyan', await signInLink(client, `/packages/${result.id}`)),
    ]);

  const workPackage = await play(audience, result.id);
  if (workPackage.status !== 'COMPLETED')
    return {
      value: { workPackage, commits: [] },
      lines: ['The package was cancelled.'],
      exitCode: EXIT.failed,
    };
  const commits = await checkReceipts('HEAD', { repo: stage.repository });
  output.print(
    ...section('Landed on main', await stage.history()),
    ...section('Its signed receipt, as countersign verify reads it', commits.flatMap(describeCommit)),
  );
  return {
    value: { workPackage, commits },
    lines: [
      '',
      [
        "The demo's folder is deleted. To start on your own repository, run this in it: ",
        paint('bold', 'countersign'),
      ],
    ],
  };
}

function opening({ root }: Stage): Line[] {
  return [
    paint('bold', 'Countersign demo'),
    'Both agents are scripts, and no model is called: the Developer cuts corners, and QA passes anything.',
    'The rest is real: git, the tests, the database and the gate.',
    paint('dim', `It all happens in ${root}, and your own data is left alone.`),
  ];
}

async function lookAround({ client, output, stopping }: Audience): Promise<void> {
  output.print('', [
    'The Action Center stays up while you look around: ',
    paint('cyan', await signInLink(client, '/sessions')),
  ]);
  const { select } = await import('@clack/prompts');
  await select({
    message: 'When you are done',
    options: [{ value: true, label: 'End the demo' }],
    signal: stopping,
    output: process.stderr,
  });
}
