import { CountersignError } from '@countersign/core';
import { connect, defineCommand, repoOption } from '../../kit';
import { addProject, projectFolder } from '../../projects/projects';

export const setupCommand = defineCommand({
  name: 'setup',
  summary: "Go through the project's checks and the installed agents, as at the first start",
  examples: ['setup', 'setup --repo ~/code/shop'],
  parameters: { repo: repoOption },
  async run({ repo }, output) {
    if (!output.interactive) {
      throw new CountersignError(
        'BAD_INPUT',
        'The set-up needs a terminal. In a script, use countersign init and countersign agent add NAME.',
      );
    }
    const folder = await projectFolder(repo);
    const client = await connect(output);
    const project = await addProject(client, output, folder);
    const { runSetup } = await import('./dialogue');
    return { value: await runSetup({ client, output, project }), lines: [] };
  },
});
