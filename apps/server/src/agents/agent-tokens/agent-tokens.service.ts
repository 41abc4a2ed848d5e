import { randomBytes } from 'node:crypto';
import { titleOf } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { LessThan, MoreThan, type Repository } from 'typeorm';
import { PERSON_RESTRICTED } from '../../base/accounts/people.service';
import { ProjectsService } from '../../base/projects/projects.service';
import { requireOpen, SESSION_ENDED, SessionsService } from '../../base/sessions/sessions.service';
import type { WorkScope } from '../../base/sessions/work-scope';
import { currentActor } from '../../platform/auth/actor';
import { Authenticator } from '../../platform/auth/authenticator';
import { Database } from '../../platform/database/database';
import { insertRecord } from '../../platform/database/record.entity';
import { digest } from '../../platform/digest';
import { ServerAddress } from '../../platform/http/server-address';
import { requireText } from '../../platform/input';
import { Journal } from '../../platform/journal/journal';
import { Redaction } from '../../platform/redaction';
import { AgentActor, nameOnBehalf, type Access, type Reach } from './agent-actor';
import { AgentTokenEntity } from './agent-token.entity';
import type { AgentTokenModel, CreateAgentTokenInput } from './agent-token.model';

/** Redaction knows a token by its first three characters. */
const PREFIX = 'cs_agent_';
/** For a token whose holder died before it could be revoked. */
const LIFETIME_MS = 30 * 24 * 3_600_000;

export interface TurnTokenRequest {
  scope: WorkScope;
  role: string;
  /** The agent's. */
  name: string;
  access: Access;
  /** The turn whose end revokes it. */
  turnId?: string;
  /** False when no person can be asked in this turn. */
  mayAsk?: boolean;
}

@Injectable()
export class AgentTokensService implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly redaction: Redaction,
    private readonly address: ServerAddress,
    private readonly authenticator: Authenticator,
    private readonly projects: ProjectsService,
    private readonly sessions: SessionsService,
  ) {}

  onModuleInit(): void {
    this.authenticator.recognize((token) => this.identify(token));
    this.journal.subscribe(SESSION_ENDED, async ({ id }) => {
      await this.tokens.delete({ sessionId: id });
    });
    this.journal.subscribe(PERSON_RESTRICTED, async ({ id }) => {
      await this.tokens.delete({ personId: id });
    });
    this.journal.subscribe(['turn.finished'], async (_, { data: { turnId } }) => {
      await this.tokens.delete({ turnId });
    });
  }

  /** For an agent that Countersign starts: good for its session and role alone. */
  async issue({
    scope,
    role,
    name,
    access,
    turnId,
    mayAsk = true,
  }: TurnTokenRequest): Promise<AgentTokenModel> {
    const reach: Reach = { kind: 'turn', scope, access, mayAsk, turnId: turnId ?? null };
    const { sessionId } = scope;
    const insert = (): Promise<AgentTokenModel> =>
      this.insert({ name: `${name} (${role})`, reach, sessionId, turnId: reach.turnId });
    if (sessionId === null) return insert();
    return this.sessions.withLock(sessionId, (session) => {
      requireOpen(session);
      return insert();
    });
  }

  /** For an agent in the user's own terminal. It can also start sessions. */
  async issueForProject(input: CreateAgentTokenInput): Promise<AgentTokenModel> {
    const name = titleOf(
      this.redaction.text(requireText(input.name, 'name', 'Say which agent will hold it.')),
    );
    const { id: projectId } = await this.projects.get(input.projectId);
    const reach: Reach = { kind: 'project', projectId, access: 'write' };
    const by = currentActor();
    const { personId = null, credentialId = null } = by;
    return this.insert(
      { name: nameOnBehalf(name, by), reach, personId, credentialId },
      this.address.publicUrl,
    );
  }

  /** Whether there was such a token. */
  async revoke(token: string): Promise<boolean> {
    return (await this.tokens.delete({ digest: digest(token) })).affected === 1;
  }

  private async identify(token: string): Promise<AgentActor | null> {
    if (!token.startsWith(PREFIX)) return null;
    const found = await this.tokens.findOneBy({ digest: digest(token), expiresAt: MoreThan(new Date()) });
    return found && new AgentActor(found.name, found.reach, found.personId ?? undefined);
  }

  private async insert(
    values: Pick<AgentTokenEntity, 'name' | 'reach'> & Partial<AgentTokenEntity>,
    server?: string,
  ): Promise<AgentTokenModel> {
    const token = PREFIX + randomBytes(24).toString('hex');
    const expiresAt = new Date(Date.now() + LIFETIME_MS);
    await this.tokens.delete({ expiresAt: LessThan(new Date()) });
    await insertRecord(this.tokens, { ...values, digest: digest(token), expiresAt });
    return { token, url: `${server ?? (await this.address.whenListening())}/mcp`, expiresAt };
  }

  private get tokens(): Repository<AgentTokenEntity> {
    return this.database.repository(AgentTokenEntity);
  }
}
