import { isTestFile, type CheckpointKind, type Scan } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { Memo } from '../../platform/memo';
import { runAside } from '../../platform/threads';
import { CheckpointsService } from '../checkpoints/checkpoints.service';
import { weightOf } from '../diffs/diff-weight';
import type { Assessment, Part } from '../gate/assessments.service';
import { scanDiff } from '../gate/scan-diff';
import { surveyPart, type Survey } from './survey';

const NO_EDITS: readonly CheckpointKind[] = ['START', 'UNDO', 'MERGE', 'HOOKS'];

/** What can be read from a change without running it. It follows from two trees and the rules. */
@Injectable()
export class SurveysService {
  private readonly scans = new Memo<Scan>(500);
  private readonly surveys = new Memo<Survey>(500);

  constructor(
    private readonly sessions: SessionsService,
    private readonly checkpoints: CheckpointsService,
  ) {}

  of({ diff }: Assessment, part: Part): Promise<Survey> {
    const { folder, config } = part.rules;
    const commands = config.checks.map(({ command }) => command);
    const key = JSON.stringify([
      diff.fromTree,
      diff.toTree,
      folder,
      config.tests,
      commands,
      part.paths.length,
    ]);
    return this.surveys.get(key, () => surveyPart(diff, part));
  }

  scan({ parts, diff }: Assessment, fromTree = diff.fromTree, toTree = diff.toTree): Promise<Scan> {
    const key = JSON.stringify([
      fromTree,
      toTree,
      parts.map(({ rules }) => [rules.folder, rules.config.tests]),
    ]);
    return this.scans.get(key, async () => {
      const tests = new Set(
        parts.flatMap(({ rules, paths }) =>
          paths.filter(({ projectPath }) => isTestFile(rules.config, projectPath)).map(({ path }) => path),
        ),
      );
      return runAside(await weightOf(diff), scanDiff, diff.store, fromTree, toTree, tests);
    });
  }

  /** An undo that no one has added to puts back tests and settings that were accepted once. */
  async isPlainUndo({ id }: SessionEntity): Promise<boolean> {
    if ((await this.sessions.undoneBy(id)) === null) return false;
    return (await this.checkpoints.list(id)).every(({ kind }) => NO_EDITS.includes(kind));
  }
}
