import { posix } from 'node:path';
import { changedFilesList, diffParts, hunksAsText } from '@countersign/core';
import type { ChangedFile } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { ProjectsService } from '../../base/projects/projects.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { ProjectSecrets } from '../../base/sessions/project-secrets';
import { DiffsService } from '../../change/diffs/diffs.service';
import { Redaction } from '../../platform/redaction';
import { PermissionsService } from '../permissions/permissions.service';

const CONTEXT_LINES = 3;

export interface ReadableDiff {
  files: string;
  parts: string[];
  /** False when a file's changes are too long for any diff. */
  isWhole: boolean;
}

/** A session's diff as an agent reads it: redacted, and in parts that are the same each time. */
@Injectable()
export class DiffReader {
  constructor(
    private readonly redaction: Redaction,
    private readonly secrets: ProjectSecrets,
    private readonly projects: ProjectsService,
    private readonly diffs: DiffsService,
    private readonly permissions: PermissionsService,
  ) {}

  async read(session: SessionEntity): Promise<ReadableDiff> {
    const scope = { projectId: session.projectId, sessionId: session.id };
    const { subdirectory } = await this.projects.get(session.projectId);
    const effectOn = await this.permissions.readingPolicy(scope);
    const mayRead = (path: string): boolean =>
      effectOn(posix.relative(`/${subdirectory}`, `/${path}`)) === 'allow';
    const diff = await this.diffs.of(session);
    const paths = diff.files
      .filter(({ path, oldPath }) => mayRead(path) && mayRead(oldPath ?? path))
      .map(({ path }) => path);
    const hunks = await this.diffs.hunks(diff, { paths, context: CONTEXT_LINES });
    const byPath = new Map(hunks.map((file) => [file.path, file]));
    const sections = diff.files.map((file) => {
      const shown = byPath.get(file.path);
      const heading = `${file.path} (${describe(file)})`;
      return shown
        ? hunksAsText({ ...shown, path: heading })
        : `=== ${heading}\n[The project's rules let no agent read it.]`;
    });
    const text = await this.secrets.within(scope, () =>
      Promise.resolve(this.redaction.text(withVisibleControls(sections.join('\n')))),
    );
    return {
      files: changedFilesList(diff.files),
      parts: diffParts(text),
      isWhole: hunks.every(({ truncated }) => !truncated),
    };
  }
}

function describe({ status, oldPath, binary, oldMode, newMode }: ChangedFile): string {
  const mode = oldMode && newMode && oldMode !== newMode && `mode ${oldMode} to ${newMode}`;
  return [status.toLowerCase(), oldPath && `from ${oldPath}`, binary && 'binary', mode]
    .filter(Boolean)
    .join(', ');
}

/** A tool's output is cleaned as a terminal would show it, and there a carriage return hides the code before it. */
function withVisibleControls(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(/[^\P{Cc}\n\t]/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`);
}
