import { CountersignError, describeBinary, normalizeRelativePath } from '@countersign/core';
import { History } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { StoresService } from '../../base/projects/stores.service';
import { ServerConfig } from '../../platform/server-config';
import type { BlameBlock } from './provenance.model';

/** Traces the lines of a project's target branch. Paths are from the repository's root. */
@Injectable()
export class BlameService {
  constructor(
    private readonly config: ServerConfig,
    private readonly stores: StoresService,
  ) {}

  async files(project: ProjectEntity, search: string): Promise<string[]> {
    const head = await this.stores.branchHead(project, project.targetBranch);
    const words = search.toLowerCase().split(/\s+/);
    const folder = project.subdirectory && `${project.subdirectory}/`;
    return (await (await this.stores.of(project)).listFiles(head))
      .map((file) => file.path)
      .filter((path) => path.startsWith(folder) && words.every((word) => path.toLowerCase().includes(word)))
      .slice(0, this.config.limits.pageSize);
  }

  async blame(project: ProjectEntity, typedPath: string): Promise<BlameBlock[]> {
    const path = normalizeRelativePath(typedPath);
    const revision = await this.stores.branchHead(project, project.targetBranch);
    const store = await this.stores.of(project);
    const file = await store.readFile(revision, path);
    if (!file)
      throw new CountersignError(
        'NOT_FOUND',
        `${project.targetBranch} has no file ${path}. Choose one from the list.`,
      );
    if (describeBinary(file.content) !== null) {
      throw new CountersignError(
        'BAD_INPUT',
        `${path} is a binary file and has no lines. Choose a text file.`,
      );
    }

    const history = History.ofStore(store);
    const lines = await history.blame(path, { revision });
    const commits = await history.commits([...new Set(lines.flatMap((line) => line.commit ?? []))]);
    const byId = new Map(commits.map((commit) => [commit.id, commit]));
    const blocks: BlameBlock[] = [];
    for (const [index, line] of lines.entries()) {
      const [last, commit] = [blocks.at(-1), byId.get(line.commit ?? '')];
      if (last?.commit.id === line.commit) last.lines.push(line.text);
      else if (commit)
        blocks.push({ start: index + 1, lines: [line.text], originalPath: line.originalPath, commit });
    }
    return blocks;
  }
}
