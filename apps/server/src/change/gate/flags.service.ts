import { findingsToFlags, isTestFile, ruleFlags, type Finding, type Flag } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { Memo } from '../../platform/memo';
import { Redaction } from '../../platform/redaction';
import { type Assessment } from './assessments.service';
import { scanDiff } from './scan-diff';

/** Flags what the rules protect, and what could make the checks pass without the code being right. */
@Injectable()
export class FlagsService {
  private readonly findingsByDiff = new Memo<Finding[]>(500);

  constructor(
    private readonly sessions: SessionsService,
    private readonly redaction: Redaction,
  ) {}

  async of(session: SessionEntity, assessment: Assessment): Promise<Flag[]> {
    const touched = assessment.parts.flatMap(({ paths, rules }) => ruleFlags(paths, rules.config.protected));
    return [...touched, ...(await this.weakenedTests(session, assessment))];
  }

  private async weakenedTests(session: SessionEntity, assessment: Assessment): Promise<Flag[]> {
    const findings = await this.scan(assessment, assessment.diff.fromTree, assessment.diff.toTree);
    if (findings.length === 0) return [];
    // An undo is excused for whatever the exact reverse of the undone session would raise.
    const undone = await this.sessions.undoneBy(session.id);
    const excused = undone ? await this.scan(assessment, undone.tree, undone.baseTree) : [];
    // Messages quote the diff, which may hold a secret.
    return findingsToFlags(findings, excused).map((flag) => ({
      ...flag,
      message: this.redaction.text(flag.message),
    }));
  }

  private scan({ parts, diff }: Assessment, fromTree: string, toTree: string): Promise<Finding[]> {
    const key = JSON.stringify([
      fromTree,
      toTree,
      parts.map(({ rules }) => [rules.folder, rules.config.tests]),
    ]);
    return this.findingsByDiff.get(key, () => {
      const tests = new Set(
        parts.flatMap(({ rules, paths }) =>
          paths.filter(({ projectPath }) => isTestFile(rules.config, projectPath)).map(({ path }) => path),
        ),
      );
      return scanDiff({ store: diff.store, fromTree, toTree }, (path) => tests.has(path));
    });
  }
}
