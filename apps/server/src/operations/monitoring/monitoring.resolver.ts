import { Args, Int, Query, Resolver } from '@nestjs/graphql';
import { ActivityService } from './activity.service';
import { HealthService } from './health.service';
import { Activity, Health, QueueLoad, Statistics } from './monitor.model';
import { StatisticsService } from './statistics.service';

@Resolver()
export class MonitoringResolver {
  constructor(
    private readonly activityService: ActivityService,
    private readonly healthService: HealthService,
    private readonly statisticsService: StatisticsService,
  ) {}

  @Query(() => Activity, { description: 'How much is under way and how much waits.' })
  activity(): Promise<Activity> {
    return this.activityService.counts();
  }

  @Query(() => [QueueLoad], { description: 'The depth, age and workers of each queue.' })
  queues(): Promise<QueueLoad[]> {
    return this.activityService.queues();
  }

  @Query(() => [Health], { description: 'The health of each part, as last seen.' })
  health(): Promise<Health[]> {
    return this.healthService.all();
  }

  @Query(() => Statistics, { description: 'Figures by day, and the slowest and flakiest checks.' })
  statistics(
    @Args('days', { type: () => Int, defaultValue: 30, description: 'How many days, from 1 to 366.' })
    days: number,
  ): Promise<Statistics> {
    return this.statisticsService.over(days);
  }
}
