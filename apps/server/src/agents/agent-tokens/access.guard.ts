import { CountersignError } from '@countersign/core';
import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { GqlExecutionContext } from '@nestjs/graphql';
import { currentActor } from '../../platform/auth/actor';
import { ForAgents, PEOPLE_ONLY, type AgentUse } from '../../platform/auth/for-agents';
import { AgentActor, type Reach } from './agent-actor';
import { ReachService, requireWrite } from './reach.service';

interface Arguments {
  id?: string;
  input?: { sessionId?: string; projectId?: string };
}

/** Stands before every query, mutation, field resolver and controller, and decides by who is acting. */
@Injectable()
export class AccessGuard implements CanActivate {
  constructor(
    private readonly reflector: Reflector,
    private readonly reaches: ReachService,
  ) {}

  canActivate(context: ExecutionContext): boolean | Promise<boolean> {
    const actor = currentActor();
    if (actor.kind === 'person') return true;
    const use = this.reflector.get<AgentUse | undefined>(ForAgents, context.getHandler());
    if (!use || !(actor instanceof AgentActor)) throw new CountersignError('FORBIDDEN', PEOPLE_ONLY);
    return this.admitAgent(actor.reach, use, context);
  }

  private async admitAgent(reach: Reach, use: AgentUse, context: ExecutionContext): Promise<boolean> {
    if (use === 'checked-within') return true;
    const { id, input } = GqlExecutionContext.create(context).getArgs<Arguments>();
    if (use === 'change-session') requireWrite(reach);
    // An empty id matches nothing, where a missing one would stand for the token's own.
    if (use === 'start-session') await this.reaches.project(reach, input?.projectId ?? '');
    else await this.reaches.session(reach, input?.sessionId ?? id ?? '');
    return true;
  }
}
