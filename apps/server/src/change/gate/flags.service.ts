import { findingsToFlags, ruleFlags, storableText, type Flag } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { Redaction } from '../../platform/redaction';
import { SurveysService } from '../evidence/surveys.service';
import { type Assessment } from './assessments.service';

/** Flags what the rules protect, and what the diff shows of a way to pass the checks without the code being right. */
@Injectable()
export class FlagsService {
  constructor(
    private readonly sessions: SessionsService,
    private readonly redaction: Redaction,
    private readonly surveys: SurveysService,
  ) {}

  async of(session: SessionEntity, assessment: Assessment): Promise<Flag[]> {
    const touched = assessment.parts.flatMap(({ paths, rules }) => ruleFlags(paths, rules.config.protected));
    const found = [
      ...(await this.inCode(session, assessment)),
      ...(await this.inSettings(session, assessment)),
    ];
    // Messages quote the diff, which may hold a secret.
    return [
      ...touched,
      ...found.map((flag) => ({ ...flag, message: storableText(this.redaction.text(flag.message)) })),
    ];
  }

  private async inCode(session: SessionEntity, assessment: Assessment): Promise<Flag[]> {
    const { findings } = await this.surveys.scan(assessment);
    if (findings.length === 0) return [];
    // An undo is excused for whatever the exact reverse of the undone session would raise.
    const undone = await this.sessions.undoneBy(session.id);
    const excused = undone && (await this.surveys.scan(assessment, undone.tree, undone.baseTree));
    return findingsToFlags(findings, excused?.findings);
  }

  private async inSettings(session: SessionEntity, assessment: Assessment): Promise<Flag[]> {
    const flags: Flag[] = [];
    for (const part of assessment.parts) flags.push(...(await this.surveys.of(assessment, part)).findings);
    return flags.length > 0 && (await this.surveys.isPlainUndo(session)) ? [] : flags;
  }
}
