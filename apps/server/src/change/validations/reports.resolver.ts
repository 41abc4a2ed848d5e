import type { TestChange, TestStatus } from '@countersign/core';
import { Args, Int, Parent, ResolveField, Resolver } from '@nestjs/graphql';
import { requireBetween } from '../../platform/input';
import { TestCounts, TestReportModel, TestResultModel } from './report.model';
import { ReportsService, type ComparedReport } from './reports.service';
import type { ValidationEntity } from './validation.entity';
import { ValidationModel } from './validation.model';

const LARGEST_PAGE = 200;

@Resolver(() => ValidationModel)
export class ReportsResolver {
  constructor(private readonly service: ReportsService) {}

  @ResolveField(() => TestReportModel, { nullable: true, description: 'Its tests, when it reported any.' })
  report(@Parent() validation: ValidationEntity): Promise<TestReportModel | null> {
    return this.service.compared(validation);
  }
}

@Resolver(() => TestReportModel)
export class TestReportResolver {
  @ResolveField(() => TestCounts, { description: 'How many tests of each sort it has.' })
  counts(@Parent() { all }: ComparedReport): TestCounts {
    const ended = (status: TestStatus): number =>
      all.filter((test) => test.status === status && test.change !== 'REMOVED').length;
    const changed = (change: TestChange): number => all.filter((test) => test.change === change).length;
    return {
      passed: ended('PASSED'),
      failed: ended('FAILED'),
      skipped: ended('SKIPPED'),
      added: changed('ADDED'),
      removed: changed('REMOVED'),
      newlySkipped: changed('NEWLY_SKIPPED'),
    };
  }

  @ResolveField(() => [TestResultModel], {
    description: 'Failures first, then what differs from the base, with the removed tests, then the rest.',
  })
  tests(
    @Parent() { all }: ComparedReport,
    @Args('first', { type: () => Int, defaultValue: 50 }) first: number,
    @Args('offset', { type: () => Int, defaultValue: 0 }) offset: number,
  ): TestResultModel[] {
    const start = requireBetween(offset, 'offset', 0, Number.MAX_SAFE_INTEGER);
    return all.slice(start, start + requireBetween(first, 'first', 1, LARGEST_PAGE));
  }
}
