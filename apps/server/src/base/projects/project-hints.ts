import { CountersignError, shortId } from '@countersign/core';
import type { ProjectEntity } from './project.entity';

/** By id, since a name may be shared and a folder may be gone. */
export function setCommand({ id }: ProjectEntity, option: string): string {
  return `\`countersign project set ${shortId(id)} ${option}\``;
}

export function folderGone(project: ProjectEntity): CountersignError {
  return new CountersignError(
    'NOT_FOUND',
    `The repository of ${project.name} is no longer at ${project.root}. ` +
      `Say where it is with ${setCommand(project, '--path DIR')}.`,
  );
}

export function targetGone(project: ProjectEntity, cause: unknown): CountersignError {
  return new CountersignError(
    'NOT_FOUND',
    `${project.root} has no commit on a branch named ${project.targetBranch}. ` +
      `If it was renamed, run ${setCommand(project, '--target BRANCH')}.`,
    { cause },
  );
}
