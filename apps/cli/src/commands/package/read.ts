import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { CountersignError, messageOf, plural, titleOf } from '@countersign/core';
import {
  argument,
  choiceOption,
  connect,
  defineCommand,
  nextPageHint,
  pageOptions,
  repoFilter,
  statusFilter,
  table,
} from '../../kit';
import { findProject } from '../../projects/projects';
import { followAutopilot } from './define';
import { followPackage } from './follow';
import { foundPackage, packageArgument, packageOutcome, packageState } from './package-lines';
import {
  WorkPackageBundleDocument,
  WorkPackageDocument,
  WorkPackageReportDocument,
  WorkPackagesDocument,
} from './package.generated';

const STATUSES = ['DRAFT', 'ACTIVE', 'WAITING', 'IN_REVIEW', 'COMPLETED', 'CANCELLED'] as const;

export const list = defineCommand({
  name: 'list',
  summary: 'List work packages, newest first',
  examples: ['package list', 'package list --status waiting,in_review'],
  parameters: {
    repo: repoFilter,
    status: statusFilter(STATUSES),
    ...pageOptions,
  },
  async run({ repo, status, ...page }, output) {
    const client = await connect(output);
    const projectId = repo && (await findProject(client, repo)).id;
    const { workPackages } = await client.request(WorkPackagesDocument, {
      filter: { projectId, status },
      ...page,
    });
    const rows = workPackages.nodes.map((workPackage) => {
      const kinds = workPackage.chunks.map(({ outcome }) => outcome.kind).filter((kind) => kind !== 'SPLIT');
      const done = `${kinds.filter((kind) => kind === 'DELIVERED').length} of ${kinds.length}`;
      return [workPackage.shortId, packageState(workPackage), done, titleOf(workPackage.title)];
    });
    const lines = [
      ...table(['package', 'state', 'done', 'title'], rows),
      ...nextPageHint(workPackages.pageInfo),
    ];
    return {
      value: workPackages,
      lines: rows.length > 0 ? lines : ['No work packages. Add one with: countersign package import FILE'],
    };
  },
});

export const show = defineCommand({
  name: 'show',
  summary: "Show a package's chunks and what comes next",
  examples: ['package show 7c1d --follow'],
  parameters: { id: packageArgument, follow: followAutopilot },
  async run({ id, follow }, output) {
    const client = await connect(output);
    const present = foundPackage(id, await client.request(WorkPackageDocument, { id }));
    return packageOutcome(follow ? await followPackage(client, output, present) : present);
  },
});

export const report = defineCommand({
  name: 'report',
  summary: "Print a package's report",
  examples: ['package report 7c1d', 'package report 7c1d --format yaml'],
  parameters: {
    id: packageArgument,
    format: choiceOption('--format <format>', 'default: markdown', ['MARKDOWN', 'YAML']),
  },
  async run({ id, format }, output) {
    const client = await connect(output);
    const value = foundPackage(id, await client.request(WorkPackageReportDocument, { id }));
    return { value, lines: (format === 'YAML' ? value.packet : value.report).trimEnd().split('\n') };
  },
});

export const exportBundle = defineCommand({
  name: 'export',
  summary: "Write a package's definition, report and evidence into a new folder",
  examples: ['package export 7c1d csv-export'],
  parameters: { id: packageArgument, folder: argument('dir', 'a folder that does not exist yet') },
  async run({ id, folder }, output) {
    const client = await connect(output);
    const { bundle } = foundPackage(id, await client.request(WorkPackageBundleDocument, { id }));
    await mkdir(folder).catch((cause: unknown) => {
      throw new CountersignError(
        'BAD_INPUT',
        `Cannot create ${folder} (${messageOf(cause)}). Name a new folder.`,
      );
    });
    for (const file of bundle) {
      // Rooting the name first keeps it inside the folder, whatever a chunk's key holds.
      const location = path.join(folder, path.join('/', file.path));
      await mkdir(path.dirname(location), { recursive: true });
      await writeFile(location, file.content);
    }
    return {
      value: { folder, paths: bundle.map((file) => file.path) },
      lines: [`Wrote ${plural(bundle.length, 'file')} to ${folder}.`],
    };
  },
});
