import { findingsToFlags, isTestFile, type Finding, type Flag } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { posix } from 'node:path';
import { AssessmentsService, type Assessment } from '../assessments/assessments.service';
import { Memo } from '../platform/memo';
import { Redaction } from '../platform/redaction';
import type { SessionEntity } from '../sessions/session.entity';
import { UndoService } from '../undo/undo.service';
import { scanDiff } from './scan-diff';

/** Flags what in a session's diff could make its checks pass without the code being right. */
@Injectable()
export class FlagsService implements OnModuleInit {
  private readonly findingsByDiff = new Memo<Finding[]>(500);

  constructor(
    private readonly assessments: AssessmentsService,
    private readonly undos: UndoService,
    private readonly redaction: Redaction,
  ) {}

  onModuleInit(): void {
    this.assessments.addFlagSource((session, assessment) => this.flags(session, assessment));
  }

  private async flags(session: SessionEntity, assessment: Assessment): Promise<Flag[]> {
    const findings = await this.scan(assessment, assessment.diff.fromTree, assessment.diff.toTree);
    if (findings.length === 0) return [];
    // An undo is excused for whatever the exact reverse of the undone session would raise.
    const undone = await this.undos.undoneBy(session.id);
    const excused = undone ? await this.scan(assessment, undone.tree, undone.baseTree) : [];
    // Messages quote the diff, which may hold a secret.
    return findingsToFlags(findings, excused).map((flag) => ({
      ...flag,
      message: this.redaction.text(flag.message),
    }));
  }

  private scan({ project, rules, diff }: Assessment, fromTree: string, toTree: string): Promise<Finding[]> {
    const key = JSON.stringify([fromTree, toTree, project.subdirectory, rules.config.tests]);
    const isTest = (path: string): boolean =>
      isTestFile(rules.config, posix.relative(`/${project.subdirectory}`, `/${path}`));
    return this.findingsByDiff.get(key, () => scanDiff({ store: diff.store, fromTree, toTree }, isTest));
  }
}
