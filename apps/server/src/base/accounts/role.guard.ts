import type { PersonRole } from '@countersign/core';
import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { GqlExecutionContext } from '@nestjs/graphql';
import type { GraphQLResolveInfo } from 'graphql';
import { currentActor } from '../../platform/auth/actor';
import { Needs, requireRole } from '../../platform/auth/needs';

/** Holds people to their roles, before every resolver and controller. Agents have a guard of their own. */
@Injectable()
export class RoleGuard implements CanActivate {
  constructor(private readonly reflector: Reflector) {}

  canActivate(context: ExecutionContext): boolean {
    const actor = currentActor();
    if (actor.kind === 'person' && actor.role !== 'ADMIN') requireRole(actor, this.neededFor(context));
    return true;
  }

  private neededFor(context: ExecutionContext): PersonRole {
    const marked = this.reflector.getAllAndOverride<PersonRole | undefined>(Needs, [
      context.getHandler(),
      context.getClass(),
    ]);
    if (marked) return marked;
    // A route's method was judged before its body was read.
    if (context.getType() === 'http') return 'VIEWER';
    const { parentType, schema } = GqlExecutionContext.create(context).getInfo<GraphQLResolveInfo>();
    return parentType === schema.getMutationType() ? 'APPROVER' : 'VIEWER';
  }
}
