import { Parent, ResolveField, Resolver } from '@nestjs/graphql';
import { CheckFigure, CountedSession, Figure } from './monitor.model';
import type { Counting } from './statistics.service';

const SESSIONS = { description: 'Up to 50 of the sessions that it counts, newest first.' };

@Resolver(() => Figure)
export class FigureResolver {
  @ResolveField(() => [CountedSession], SESSIONS)
  sessions(@Parent() figure: Counting<Figure>): Promise<CountedSession[]> {
    return figure.readSessions();
  }
}

@Resolver(() => CheckFigure)
export class CheckFigureResolver {
  @ResolveField(() => [CountedSession], SESSIONS)
  sessions(@Parent() figure: Counting<CheckFigure>): Promise<CountedSession[]> {
    return figure.readSessions();
  }
}
