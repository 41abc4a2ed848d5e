import { posix } from 'node:path';
import { ReadableFiles } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { ProjectsService } from '../projects/projects.service';
import { StoresService } from '../projects/stores.service';
import { SessionsService } from './sessions.service';

/** Text that quotes a workspace's file must not be stored or sent when git encrypts that file. */
@Injectable()
export class EncryptedFiles {
  constructor(
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly sessions: SessionsService,
  ) {}

  /** The paths are from the project's folder. None means that they are not known. */
  async areAmong(sessionId: string, paths: readonly string[]): Promise<boolean> {
    const { projectId, baseCommit } = await this.sessions.get(sessionId);
    const project = await this.projects.get(projectId);
    const files = await ReadableFiles.on(await this.stores.of(project), baseCommit);
    return files.mayBeEncrypted(paths.map((path) => posix.join(project.subdirectory, path)));
  }
}
