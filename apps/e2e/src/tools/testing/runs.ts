import { type Countersign, eventually, type Repository } from '../../harness';

interface Run {
  status: string;
  session: { id: string; workspacePath: string; timeline: { nodes: { type: string; summary: string }[] } };
  plans: { steps: { key: string; status: string; output: string | null }[] }[];
}

interface Question {
  id: string;
  text: string;
  details: string | null;
  options: string[];
}

const RUN = `query ($id: ID!) {
  run(id: $id) {
    status
    session { id workspacePath timeline(first: 200) { nodes { type summary } } }
    plans { steps { key status output } }
  }
}`;
const QUESTIONS = `query ($id: ID!) {
  questions(filter: { runId: $id, status: [OPEN] }) { nodes { id text details options } }
}`;

/** A run, as the way to call tools from outside. */
export class StartedRun {
  private constructor(
    private readonly countersign: Countersign,
    private readonly id: string,
  ) {}

  static async start(countersign: Countersign, repository: Repository, input: object): Promise<StartedRun> {
    const { addProject } = (await countersign.graphql(
      'mutation ($path: String!) { addProject(input: { path: $path }) { id } }',
      { path: repository.path },
    )) as { addProject: { id: string } };
    const { startRun } = (await countersign.graphql(
      'mutation ($input: StartRunInput!) { startRun(input: $input) { id } }',
      { input: { projectId: addProject.id, goal: 'Use the tools', approval: 'NONE', ...input } },
    )) as { startRun: { id: string } };
    return new StartedRun(countersign, startRun.id);
  }

  async read(): Promise<Run> {
    return ((await this.countersign.graphql(RUN, { id: this.id })) as { run: Run }).run;
  }

  ended(): Promise<Run> {
    return eventually(async () => {
      const run = await this.read();
      return ['COMPLETED', 'FAILED'].includes(run.status) && run;
    });
  }

  /** Answers its next question, and returns that. */
  async answer(answer: string): Promise<Question> {
    const question = await eventually(async () => {
      const data = await this.countersign.graphql(QUESTIONS, { id: this.id });
      return (data as { questions: { nodes: Question[] } }).questions.nodes[0] ?? null;
    });
    await this.countersign.graphql(
      'mutation ($input: AnswerQuestionInput!) { answerQuestion(input: $input) { id } }',
      {
        input: { questionId: question.id, answer },
      },
    );
    return question;
  }
}
