import { looksLikeDamage } from '@countersign/workspace';
import { type CallHandler, type ExecutionContext, Injectable, type NestInterceptor } from '@nestjs/common';
import { getNullableType, type GraphQLResolveInfo, isListType, isNonNullType } from 'graphql';
import { catchError, lastValueFrom, type Observable } from 'rxjs';
import { z } from 'zod';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { damageError, DamageService } from './damage.service';

const aboutSession = z.object({ input: z.object({ sessionId: z.string() }) });

/** Keeps one damaged session from failing every list that it is in, whichever of its fields is asked for. */
@Injectable()
export class DamageInterceptor implements NestInterceptor {
  constructor(
    private readonly sessions: SessionsService,
    private readonly damage: DamageService,
  ) {}

  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    if (context.getType<string>() !== 'graphql') return next.handle();
    const [parent, args, , info] = context.getArgs<[SessionEntity, unknown, unknown, GraphQLResolveInfo]>();
    if (info.parentType.name === 'Session')
      return next.handle().pipe(catchError((error: unknown) => this.rescue(parent, info, next, error)));
    if (info.parentType.name === 'Mutation')
      return next.handle().pipe(catchError((error: unknown) => this.explain(args, error)));
    return next.handle();
  }

  /** The gate and the diff answer for a session that is known to be damaged. Any other field is left empty. */
  private async rescue(
    session: SessionEntity,
    { returnType }: GraphQLResolveInfo,
    next: CallHandler,
    error: unknown,
  ): Promise<unknown> {
    if (!(await this.damage.explains(session, error))) throw error;
    return lastValueFrom<unknown>(next.handle()).catch((again: unknown) => {
      if (!this.damage.isKnown(session)) throw again;
      if (!isNonNullType(returnType)) return null;
      if (isListType(getNullableType(returnType))) return [];
      throw damageError(session, again);
    });
  }

  private async explain(args: unknown, error: unknown): Promise<never> {
    const id = aboutSession.safeParse(args).data?.input.sessionId;
    const session = id !== undefined && looksLikeDamage(error) ? await this.sessions.find(id) : null;
    if (session) await this.damage.explains(session, error);
    throw session && this.damage.isKnown(session) ? damageError(session, error) : error;
  }
}
