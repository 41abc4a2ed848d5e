import { CountersignError, shortId } from '@countersign/core';
import {
  connect,
  defineCommand,
  defineGroup,
  optionalArgument,
  repoOption,
  table,
  textOption,
} from '../../kit';
import { addProject, checkNames, listProjects, projectAddress, projectLine } from '../../projects/projects';
import { set, sync } from './change';
import { remove } from './remove';

const add = defineCommand({
  name: 'add',
  summary: 'Add a repository, or one folder of it, as a project',
  examples: [
    'project add ~/code/shop',
    'project add packages/api --target develop',
    'project add git@example.com:team/shop.git',
  ],
  parameters: {
    folder: optionalArgument('dir', 'a folder, as with --repo, or a git URL'),
    repo: repoOption,
    target: textOption('--target <branch>', 'the branch that sessions land on'),
  },
  async run({ folder, repo, target }, output) {
    if (folder && repo) throw new CountersignError('BAD_INPUT', 'Name the folder once: leave out --repo.');
    const path = await projectAddress(folder ?? repo);
    const project = await addProject(await connect(output), output, path, target);
    return { value: project, lines: [projectLine(project)] };
  },
});

const list = defineCommand({
  name: 'list',
  summary: 'List the projects',
  examples: ['project list'],
  parameters: {},
  async run(_, output) {
    const projects = await listProjects(await connect(output));
    const rows = projects.map((each) => [
      shortId(each.id),
      each.name,
      each.targetBranch,
      checkNames(each),
      each.path,
    ]);
    return {
      value: projects,
      lines:
        rows.length > 0
          ? table(['id', 'project', 'target', 'checks', 'folder'], rows)
          : ['No projects yet. Add one with: countersign project add DIR'],
    };
  },
});

export const projectCommands = defineGroup('project', 'Add, change and remove projects', [
  add,
  list,
  set,
  sync,
  remove,
]);
