import { posix } from 'node:path';
import { ReadableFiles } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { ProjectsService } from '../projects/projects.service';
import { StoresService } from '../projects/stores.service';
import { SessionsService } from './sessions.service';

const MAY_HOLD_TEXT = /["'>]|<<|\btee\b/;
const MOST_DEPTH = 20;
const WORD = /[^\s"'`\\<>|&;:,=()[\]{}]+/g;
const QUOTED = /(?<=["'])[^"'\n]{1,300}(?=["'])/g;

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

  /**
   * Whether a command or a tool call names such a file or its folder, and so may hold text that the redactor
   * will only learn from the next checkpoint.
   */
  async areNamedIn(sessionId: string | null, text: string): Promise<boolean> {
    if (sessionId === null || !(await this.areAmong(sessionId, []))) return false;
    const words = new Set([...(text.match(WORD) ?? []), ...(text.match(QUOTED) ?? [])]);
    const paths = [...words].flatMap(endsOf).flatMap((path) => [path, `${path}/file`]);
    return paths.length > 0 && this.areAmong(sessionId, paths);
  }

  /** Whether a command may spell out text for such a file. */
  async mayBeQuotedIn(sessionId: string | null, command: string | null): Promise<boolean> {
    return command !== null && MAY_HOLD_TEXT.test(command) && this.areNamedIn(sessionId, command);
  }

  /** The command as it may go on record. */
  async quotable(sessionId: string | null, command: string): Promise<string> {
    return (await this.mayBeQuotedIn(sessionId, command)) ? 'a command about an encrypted file' : command;
  }
}

/** Any of them may be the path from the project's folder. */
function endsOf(path: string): string[] {
  const parts = path
    .split('/')
    .filter((part) => !['', '.', '..'].includes(part))
    .slice(-MOST_DEPTH);
  return parts.map((_, index) => parts.slice(index).join('/'));
}
