import { columns, defineCommand, flag, paint, repoOption, section } from '../kit';
import { projectFolder } from '../projects/projects';

export const initCommand = defineCommand({
  name: 'init',
  summary: "Write a countersign.yml with the project's detected setup and checks",
  details: 'It needs no server. The file is in force once it is committed on the target branch.',
  examples: ['init', 'init --repo packages/api --force'],
  parameters: { repo: repoOption, force: flag('--force', 'replace an existing file') },
  async run({ repo, force }) {
    const { detectRules, writeRules } = await import('../projects/local-rules');
    const folder = await projectFolder(repo);
    const config = await detectRules(folder);
    const file = await writeRules(folder, config, force);
    const checks = config.checks.map(({ name, command }) => ({ name, command }));
    return {
      value: { path: file, setup: config.setup, checks },
      lines: [
        ['Wrote ', paint('bold', file)],
        ...section('Setup', config.setup ? [config.setup] : []),
        ...section('Checks', columns(checks.map(({ name, command }) => [name, command]))),
        '',
        checks.length > 0
          ? 'Commit it on the target branch to put it in force.'
          : 'No checks were detected. Add yours to the file, then commit it on the target branch.',
      ],
    };
  },
});
