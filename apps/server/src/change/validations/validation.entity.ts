import type { BaselineVariant, TestResult, ValidationKind, ValidationStatus } from '@countersign/core';
import type { SandboxState } from '@countersign/workspace';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import { SessionRecordEntity } from '../../base/sessions/session.entity';

export type OutputStream = 'stdout' | 'stderr';

/** A digest of each input that is the machine's or the repository's, by a name such as `tags` or `variable:TZ`. */
export type Surroundings = Record<string, string>;

@Entity('validations')
export class ValidationEntity extends SessionRecordEntity {
  @Column('uuid')
  projectId!: string;

  @Column('text')
  kind!: ValidationKind;

  @Column('text', { nullable: true })
  variant!: BaselineVariant | null;

  @Column('text', { name: 'check_name', nullable: true })
  check!: string | null;

  /** Redacted. */
  @Column('text')
  command!: string;

  /** The exact command, kept only until it has run and only when redaction changed it. */
  @Column('text', { nullable: true })
  sealedCommand!: string | null;

  /** The only test files that a proof needs. `{files}` in the command stands for them. */
  @Column('jsonb', { nullable: true })
  files!: string[] | null;

  @Column('integer')
  timeoutMs!: number;

  @Column('text')
  commit!: string;

  @Column('text')
  tree!: string;

  @Column('text')
  baseCommit!: string;

  /** The commit of the target branch whose `setup` and `copy` prepare its checkout. */
  @Column('text')
  rulesCommit!: string;

  /** Where those rules stand, and the command runs. */
  @Column('text')
  rulesFolder!: string;

  @Column('text')
  fingerprint!: string;

  @Column('text')
  setupKey!: string;

  /** As its worker had them. Null until it starts, and for what 0.1.0 ran. */
  @Column('jsonb', { nullable: true })
  surroundings!: Surroundings | null;

  @Column('text')
  status!: ValidationStatus;

  /** Counts its starts, so that a worker that was given up for dead cannot record a result. */
  @Column('integer')
  attempt!: number;

  @Column('text', { nullable: true })
  sandbox!: SandboxState | null;

  @Column('integer', { nullable: true })
  exitCode!: number | null;

  @Column('integer', { nullable: true })
  durationMs!: number | null;

  @Column('text', { nullable: true })
  error!: string | null;

  @Column('boolean')
  machineFault!: boolean;

  @Column('bigint')
  droppedBytes!: number;

  /** The tests, known to flake, for which the command ran more than once. */
  @Column('jsonb', { nullable: true })
  retriedFor!: string[] | null;

  /** Set when held-out tests failed. Nothing else of them is kept. */
  @Column('integer', { nullable: true })
  heldOutFailures!: number | null;

  /** The validation that really ran, and whose output this one shows. */
  @Column('uuid', { nullable: true })
  reusedFromId!: string | null;

  /** The tree as the command left it, when it changed tracked files. */
  @Column('text', { nullable: true })
  changedTree!: string | null;

  /** The commit message as the hooks left it. */
  @Column('text', { nullable: true })
  commitMessage!: string | null;

  @Column('timestamptz', { nullable: true })
  startedAt!: Date | null;

  @Column('timestamptz', { nullable: true })
  finishedAt!: Date | null;
}

@Entity('test_reports')
export class TestReportEntity {
  @PrimaryColumn('uuid')
  validationId!: string;

  @Column('jsonb')
  tests!: TestResult[];

  @Column('text', { nullable: true })
  fault!: string | null;
}

/** Offsets count UTF-16 units, through both streams in the order of arrival. */
@Entity('validation_output')
export class OutputChunkEntity {
  @PrimaryColumn('uuid')
  validationId!: string;

  @PrimaryColumn('integer')
  endOffset!: number;

  @Column('text')
  stream!: OutputStream;

  @Column('text')
  text!: string;
}
