import { titleOf } from '@countersign/core';
import { connect, defineCommand, defineGroup, EXIT, repoOption, table } from '../../kit';
import { findOrAddProject, projectAddress } from '../../projects/projects';
import { SkillsDocument } from './skill.generated';

const list = defineCommand({
  name: 'list',
  summary: "List the skills on the project's target branch and in the data folder",
  details: 'Exits 1 when a skill cannot be read. The others still work.',
  examples: ['skill list'],
  parameters: { repo: repoOption },
  async run({ repo }, output) {
    const folder = await projectAddress(repo);
    const client = await connect(output);
    const { id: projectId, targetBranch } = await findOrAddProject(client, output, folder);
    const { skills } = await client.request(SkillsDocument, { projectId });
    for (const problem of skills.problems) output.warn(problem);
    const rows = skills.nodes.map(({ name, description, checks }) => [
      name,
      checks.map(({ check, command }) => check ?? command).join(', ') || 'none',
      titleOf(description),
    ]);
    return {
      value: skills,
      lines:
        rows.length > 0
          ? table(['skill', 'checks', 'description'], rows)
          : [`No skills. Commit one on ${targetBranch} as .countersign/skills/NAME/SKILL.md.`],
      exitCode: skills.problems.length > 0 ? EXIT.failed : EXIT.done,
    };
  },
});

export const skillCommands = defineGroup('skill', "List a project's skills", [list]);
