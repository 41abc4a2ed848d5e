import type { TurnFailureKind, TurnRequest } from '@countersign/agents';
import type { Role, TurnStatus } from '@countersign/core';
import { Column, Entity } from 'typeorm';
import { RecordEntity } from '../../platform/database/record.entity';

export type WaitReason = 'ANSWER' | 'TIME' | 'RESUME';
export type EntryKind = 'PROMPT' | 'STEERING' | 'MESSAGE' | 'THOUGHT' | 'TOOL_CALL' | 'PLAN' | 'NOTICE';
export type ToolCallStatus = 'RUNNING' | 'SUCCEEDED' | 'FAILED';
export type PlanItemStatus = 'PENDING' | 'IN_PROGRESS' | 'COMPLETED';

export interface TurnFailure {
  kind: TurnFailureKind;
  message: string;
  nextAction: string;
}

@Entity('conversations')
export class ConversationEntity extends RecordEntity {
  /** The aggregate whose lock guards its turns and whose journal records them. */
  @Column('text')
  ownerKind!: string;

  @Column('uuid')
  ownerId!: string;

  @Column('uuid')
  projectId!: string;

  @Column('uuid', { nullable: true })
  sessionId!: string | null;

  @Column('uuid', { nullable: true })
  runId!: string | null;

  @Column('uuid', { nullable: true })
  workPackageId!: string | null;

  @Column('text')
  role!: Role;

  /** Null leaves the choice, and the fallbacks, to the role. */
  @Column('text', { nullable: true })
  requestedAgent!: string | null;

  @Column('text', { nullable: true })
  requestedModel!: string | null;

  @Column('text', { nullable: true })
  requestedEffort!: string | null;

  /** The last one to speak. */
  @Column('text')
  agent!: string;

  /** The turn that delegated this conversation's goal. */
  @Column('uuid', { nullable: true })
  parentTurnId!: string | null;

  /** The key of the `delegate` call, by which the same call finds it again. */
  @Column('text', { nullable: true })
  parentKey!: string | null;

  @Column('integer')
  depth!: number;

  /** Counts the writes to its transcript. */
  @Column('integer')
  revision!: number;
}

@Entity('turns')
export class TurnEntity extends RecordEntity {
  @Column('uuid')
  conversationId!: string;

  @Column('uuid')
  ownerId!: string;

  @Column('text')
  role!: Role;

  @Column('text')
  agent!: string;

  @Column('text', { nullable: true })
  model!: string | null;

  @Column('text')
  instructions!: string;

  @Column('text')
  prompt!: string;

  @Column('text')
  access!: TurnRequest['access'];

  /** What a `read` turn sees. Null until the target branch has been looked up. */
  @Column('text', { nullable: true })
  commit!: string | null;

  @Column('json', { nullable: true })
  replySchema!: TurnRequest['replySchema'];

  @Column('boolean')
  mayAsk!: boolean;

  /** What each context provider chose. The text is never stored, so that it can be forgotten. */
  @Column('jsonb', { nullable: true })
  contextIds!: Record<string, string[]> | null;

  @Column('text')
  status!: TurnStatus;

  @Column('text', { nullable: true })
  waitingFor!: WaitReason | null;

  @Column('timestamptz', { nullable: true })
  waitingUntil!: Date | null;

  @Column('boolean')
  paused!: boolean;

  /** What it is about to wait for may have happened while it still ran. */
  @Column('boolean')
  woken!: boolean;

  /** Numbers its jobs. Only the latest may run it. */
  @Column('integer')
  job!: number;

  /** Numbers the workers that took it. Only the latest may end it. */
  @Column('integer')
  attempt!: number;

  /** The state keys of the agents that have begun it. */
  @Column('text', { array: true })
  begunBy!: string[];

  /** What a person has said that the agent has yet to hear. */
  @Column('text', { array: true })
  steering!: string[];

  @Column('text', { nullable: true })
  reply!: string | null;

  @Column('jsonb', { nullable: true })
  failure!: TurnFailure | null;

  @Column('bigint')
  inputTokens!: number;

  @Column('bigint')
  outputTokens!: number;

  @Column('bigint')
  cacheReadTokens!: number;

  @Column('bigint')
  cacheWriteTokens!: number;

  @Column('double precision', { nullable: true })
  costUsd!: number | null;

  /** The parts of the session's diff that it must see before its judgement counts, and has not. Null when it judges none. */
  @Column('integer', { array: true, nullable: true })
  unreadDiffParts!: number[] | null;

  @Column('timestamptz', { nullable: true })
  startedAt!: Date | null;

  @Column('timestamptz', { nullable: true })
  endedAt!: Date | null;
}

@Entity('transcript_entries')
export class TranscriptEntryEntity extends RecordEntity {
  @Column('uuid')
  conversationId!: string;

  @Column('uuid')
  turnId!: string;

  /** A later write under the same key in the same turn changes this entry. */
  @Column('text')
  key!: string;

  /** The conversation's revision when this was last written. */
  @Column('integer')
  revision!: number;

  @Column('text')
  kind!: EntryKind;

  @Column('text')
  text!: string;

  @Column('text', { nullable: true })
  status!: ToolCallStatus | null;

  @Column('text', { nullable: true })
  input!: string | null;

  @Column('text', { nullable: true })
  output!: string | null;

  @Column('jsonb', { nullable: true })
  plan!: { text: string; status: PlanItemStatus }[] | null;
}
