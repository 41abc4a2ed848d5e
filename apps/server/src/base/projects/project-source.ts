import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { History, parseGitUrl, RemoteRepository, removeAll, Repository, Store } from '@countersign/workspace';
import type { ProjectEntity, RepositoryEntity } from './project.entity';

/** What a user has named as a project. */
export interface ProjectSource {
  place: Pick<ProjectEntity, 'name' | 'url' | 'path' | 'root' | 'subdirectory'>;
  /** Rejects unless the branch, or else the default one, has a commit. */
  inspect(
    branch: string | null,
  ): Promise<Pick<RepositoryEntity, 'location' | 'objectFormat'> & { targetBranch: string }>;
  /** A remote is known only by what that branch holds. */
  holdsAny(commits: readonly string[], branch: string): Promise<boolean>;
}

export async function localSource(named: string): Promise<ProjectSource> {
  const { repository, subdirectory } = await Repository.discover(named);
  const folder = path.join(repository.root, subdirectory);
  return {
    place: { name: path.basename(folder), url: null, path: folder, root: repository.root, subdirectory },
    async inspect(branch) {
      const targetBranch = branch ?? (await repository.defaultBranch());
      await repository.head(targetBranch);
      return {
        targetBranch,
        location: await repository.commonDirectory(),
        objectFormat: await repository.objectFormat(),
      };
    },
    holdsAny: (commits) => History.ofRepository(repository.root).hasAny(commits),
  };
}

export function remoteSource(named: string): ProjectSource {
  const { url, subdirectory, name } = parseGitUrl(named);
  return {
    place: { name, url, path: subdirectory ? `${url}#${subdirectory}` : url, root: url, subdirectory },
    async inspect(wanted) {
      const { branch, objectFormat } = await RemoteRepository.probe(url, wanted);
      return { targetBranch: branch, location: url, objectFormat };
    },
    async holdsAny(commits, branch) {
      // Not the project's store, which must get nothing of a stranger.
      const scratch = await mkdtemp(path.join(tmpdir(), 'countersign-'));
      try {
        const store = await Store.open(
          path.join(scratch, 'clone'),
          await RemoteRepository.probe(url, branch),
        );
        const remote = await RemoteRepository.over(store, url);
        await remote.copyCommit(store, await remote.head(branch));
        return await History.ofStore(store).hasAny(commits);
      } finally {
        await removeAll(scratch);
      }
    },
  };
}
