import { Injectable, type OnModuleInit } from '@nestjs/common';
import { z } from 'zod';
import { AnswersService } from '../../base/questions/answers.service';
import { QuestionEntity } from '../../base/questions/question.entity';
import { QuestionsService } from '../../base/questions/questions.service';
import { ActionsService } from '../../outside/actions/actions.service';
import { currentActor } from '../../platform/auth/actor';
import { Jobs } from '../../platform/jobs/jobs';
import { Journal } from '../../platform/journal/journal';
import { jobDataSchema, JobSubjects } from './job-subjects';

const TOPIC = 'job';

/** The question keeps all of the job, since the queue forgets a cancelled one in time. */
const jobSchema = z.object({ id: z.string(), queue: z.string(), data: jobDataSchema });

interface CancelledJob {
  id: string;
  queue: string;
  data: object;
}

/** Work whose job was cancelled stands still. A question says so wherever people wait for it, and offers the ways on. */
@Injectable()
export class JobQuestions implements OnModuleInit {
  constructor(
    private readonly jobs: Jobs,
    private readonly journal: Journal,
    private readonly questions: QuestionsService,
    private readonly answers: AnswersService,
    private readonly actions: ActionsService,
    private readonly subjects: JobSubjects,
  ) {}

  onModuleInit(): void {
    this.answers.handle(TOPIC, {
      apply: async (question) => {
        const job = jobOf(question);
        await this.jobs.remove(job);
        if (question.answer === 'retry') await this.jobs.enqueue({ name: job.queue }, job.data);
        else await (await this.subjects.of(job.data))?.giveUp();
      },
    });
    // Those of turns, runs and packages go with all their other questions.
    this.journal.subscribe(
      ['validation.finished', 'session.open', 'requirement.cancelled'],
      async (owner) => {
        for (const question of await this.questions.openUnder(owner, TOPIC)) {
          if (!(await this.subjects.of(jobOf(question).data)))
            await this.questions.withdraw(question, 'Its work has ended.');
        }
      },
    );
  }

  async cancelled(given: CancelledJob): Promise<void> {
    const job = jobSchema.parse(given);
    // An approval covers one use, so an action is never started again.
    if (job.data.requestId) {
      await this.actions.cancel(job.data.requestId);
      return;
    }
    const subject = await this.subjects.of(job.data);
    if (!subject) return;

    await this.journal.withLock(subject.owner, async (owner) => {
      await subject.halt?.();
      await this.questions.ask(owner, {
        ...subject.scope,
        topic: TOPIC,
        subject: JSON.stringify(job),
        text: `${subject.name} stands still, because ${currentActor().name} cancelled its job. Start it again, or give it up?`,
        details: 'Started again, it goes on from what is on record. Its work so far is kept either way.',
        options: ['retry', 'give up'],
      });
    });
  }

  async retried({ id, data }: CancelledJob): Promise<void> {
    const subject = await this.subjects.of(jobDataSchema.parse(data));
    if (!subject) return;
    await this.journal.withLock(subject.owner, async (owner) => {
      for (const question of await this.questions.openUnder(owner, TOPIC))
        if (jobOf(question).id === id) await this.questions.withdraw(question, 'Its job was started again.');
    });
  }
}

function jobOf({ subject }: QuestionEntity): z.output<typeof jobSchema> {
  return jobSchema.parse(JSON.parse(subject));
}
