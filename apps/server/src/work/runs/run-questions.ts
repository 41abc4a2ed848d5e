import {
  budgetQuestion,
  extendedBudget,
  goalQuestion,
  planQuestion,
  referralQuestion,
  shortId,
  stepQuestion,
  type QuestionTopic,
  type RunQuestion,
} from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { AnswersService } from '../../base/questions/answers.service';
import type { QuestionEntity } from '../../base/questions/question.entity';
import { QuestionsService } from '../../base/questions/questions.service';
import type { Locked } from '../../platform/journal/lock';
import { RequirementsService } from '../requirements/requirements.service';
import { EndingsService } from './endings.service';
import type { StepEntity } from './plan.entity';
import { PlansService } from './plans.service';
import { RunTurns } from './run-turns';
import { type RunEntity } from './run.entity';
import { RunsService } from './runs.service';
import { StepsService } from './steps.service';

/** What a run itself asks of a person, and what each answer does. */
@Injectable()
export class RunQuestions implements OnModuleInit {
  constructor(
    private readonly questions: QuestionsService,
    private readonly answers: AnswersService,
    private readonly runs: RunsService,
    private readonly plans: PlansService,
    private readonly steps: StepsService,
    private readonly turns: RunTurns,
    private readonly endings: EndingsService,
    private readonly requirements: RequirementsService,
  ) {}

  onModuleInit(): void {
    this.handle('plan', (run, answered) => this.onPlan(run, answered));
    this.handle('step', (run, answered) => this.onStep(run, answered));
    this.handle('referral', (run, answered) => this.onReferral(run, answered));
    this.handle('run-budget', (run, answered) => this.onBudget(run, answered));
    this.handle('goal', (run, { text, answer, comment }) => {
      const said = [answer, comment].filter(Boolean).join('\n');
      return this.runs.observe(run, `You asked: ${text}\nThe person answered: ${said}`, { phase: 'PLAN' });
    });
  }

  async askApproval(run: Locked<RunEntity>): Promise<void> {
    const plan = await this.plans.current(run.id);
    await this.runs.update(run, { phase: 'ASK' });
    const earlier = (await this.plans.list(run.id)).filter(({ version }) => version < plan.version);
    await this.ask(run, planQuestion(run, plan, await this.steps.list(plan.id), earlier));
  }

  /** Asks once, however often it is called. */
  async askStep(run: Locked<RunEntity>, step: StepEntity): Promise<void> {
    if ((await this.runs.questions(run.id)).some(({ subject }) => subject === step.id)) return;
    await this.ask(run, stepQuestion(step));
  }

  async askClarification(run: Locked<RunEntity>, text: string): Promise<void> {
    await this.runs.update(run, { phase: 'ASK' });
    await this.ask(run, goalQuestion(run, text));
  }

  async askReferral(run: Locked<RunEntity>, reason: string): Promise<void> {
    await this.runs.update(run, { phase: 'ASK', wasReferred: true });
    await this.ask(run, referralQuestion(run, reason));
  }

  async askBudget(run: Locked<RunEntity>, exhausted: string): Promise<void> {
    await this.runs.update(run, { overBudget: true });
    await this.turns.all('pause', run);
    await this.ask(run, budgetQuestion(run, exhausted));
  }

  private async onPlan(run: Locked<RunEntity>, { answer, comment }: QuestionEntity): Promise<unknown> {
    const plan = await this.plans.current(run.id);
    if (answer === 'approve') {
      await this.plans.moveTo(run, plan, 'APPROVED');
      return this.runs.update(run, { phase: 'BEGIN' });
    }
    await this.plans.moveTo(run, plan, 'REJECTED', comment);
    if (comment === null) return this.endings.end(run, 'REJECTED', null);
    if (!(await this.turns.hasPlanner(run))) {
      return this.endings.end(run, 'REJECTED', 'There is no planner to make another plan from the feedback.');
    }
    const observation = `Plan ${plan.version} was rejected. The person said: ${comment}\nThe plan was: ${JSON.stringify(plan.document)}`;
    return this.runs.observe(run, observation, { phase: 'PLAN' });
  }

  private async onStep(run: Locked<RunEntity>, { subject, answer, comment }: QuestionEntity): Promise<void> {
    const step = await this.steps.find(subject);
    const error = answer === 'approve' ? null : `A person rejected this step. ${comment ?? ''}`.trim();
    if (step) await this.steps.update(step, { approved: error === null, error });
    await this.runs.update(run, { wakes: run.wakes + 1 });
  }

  private async onReferral(
    run: Locked<RunEntity>,
    { answer, comment, details }: QuestionEntity,
  ): Promise<unknown> {
    if (answer === 'continue') {
      const observation =
        `The person wants this planned without requirements review. ${comment ?? ''}`.trim();
      return this.runs.observe(run, observation, { phase: 'PLAN' });
    }
    const source = `${run.goal}\n\nA run's planner referred this to requirements review: ${details ?? ''}`;
    const id = shortId((await this.requirements.add({ projectId: run.projectId, source }, run.id)).id);
    const report = `It is now requirement ${id}. See \`countersign requirement show ${id}\`.`;
    return this.endings.end(run, 'REFERRED', report);
  }

  private async onBudget(run: Locked<RunEntity>, { answer }: QuestionEntity): Promise<void> {
    if (answer === 'stop') return this.endings.end(run, 'CANCELLED', 'Its budget was used up.');
    const budget = extendedBudget(run.budget, run.allowance, await this.turns.spent(run));
    await this.runs.update(run, { budget, overBudget: false });
    if (!run.paused) await this.turns.all('resume', run);
  }

  private async ask(run: Locked<RunEntity>, question: RunQuestion): Promise<void> {
    await this.questions.ask(run.lock, { ...question, sessionId: run.sessionId, runId: run.id });
  }

  private handle(
    topic: QuestionTopic,
    apply: (run: Locked<RunEntity>, answered: QuestionEntity) => Promise<unknown>,
  ): void {
    this.answers.handle(topic, {
      apply: async (answered) =>
        this.runs.withLock(await this.runs.get(answered.runId ?? ''), async (run) => {
          await apply(run, answered);
          await this.runs.wake(run.id);
        }),
    });
  }
}
