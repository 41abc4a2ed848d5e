import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { type Countersign, createRepository, eventually, type Repository } from '../../harness';

const RUN = `id status summary iteration endedAt sourceRunId usage { inputTokens outputTokens costUsd } budget { tokens }
  session { id status driver workspacePath planSteps { title } journalFaults timeline(first: 200) { nodes { type data } }
    validations { check status } }
  questions { id kind topic text details options status } conversations { role }
  plans { version source risk outcome feedback document
    steps { key status input writes risk output error startedAt finishedAt liveOutput { text } } }`;

/** A project whose one check wants `answer.txt` to say 42. */
export const CHECKED = {
  'countersign.yml': 'checks:\n  answer: cat answer.txt && grep -q 42 answer.txt\n',
  'answer.txt': 'unknown\n',
};

export function shell(id: string, command: string, more: object = {}): object {
  return { id, description: `Do ${id}`, tool: 'shell', input: { command }, writes: [], ...more };
}

export function write(id: string, file: string, content: string, type = 'UPDATE'): object {
  return {
    id,
    description: `Write ${file}`,
    tool: 'apply_changes',
    input: { changes: [{ type, path: file, content }] },
  };
}

/** A step that says that it has begun, and then runs until the test calls `release`. */
export function held(id: string, more: object = {}): object {
  return shell(id, `echo begun; until [ -e ${id}.go ]; do sleep 0.02; done`, more);
}

export function statuses(run: any, version = run.plans.length): Record<string, string> {
  return Object.fromEntries(run.plans[version - 1].steps.map((step: any) => [step.key, step.status]));
}

export function step(run: any, key: string): any {
  return run.plans.at(-1).steps.find((one: any) => one.key === key);
}

export class RunDriver {
  constructor(
    private readonly countersign: Countersign,
    readonly id: string,
  ) {}

  async read(): Promise<any> {
    return (
      (await this.countersign.graphql(`query($id: ID!) { run(id: $id) { ${RUN} } }`, { id: this.id })) as any
    ).run;
  }

  async until(isReached: (run: any) => boolean): Promise<any> {
    const run = await eventually(async () => {
      const present = await this.read();
      return (present.endedAt || isReached(present)) && present;
    });
    if (!isReached(run)) throw new Error(`The run ended first: ${run.summary}`);
    return run;
  }

  ended(): Promise<any> {
    return this.until((run) => run.endedAt !== null);
  }

  begun(key: string): Promise<any> {
    return this.until((run) => step(run, key).liveOutput.text.includes('begun'));
  }

  async release(key: string): Promise<void> {
    writeFileSync(path.join((await this.read()).session.workspacePath, `${key}.go`), '');
  }

  async question(): Promise<any> {
    const isOpen = (question: any): boolean => question.status === 'OPEN';
    return (await this.until((run) => run.questions.some(isOpen))).questions.find(isOpen);
  }

  async answer(answer: string, comment?: string): Promise<any> {
    const question = await this.question();
    await this.countersign.graphql(
      'mutation($input: AnswerQuestionInput!) { answerQuestion(input: $input) { id } }',
      {
        input: { questionId: question.id, answer, comment },
      },
    );
    return question;
  }

  async mutate(name: string, more: object = {}): Promise<any> {
    const type = { editPlan: 'EditPlanInput', executeRun: 'ExecuteRunInput' }[name] ?? 'RunInput';
    const query = `mutation($input: ${type}!) { run: ${name}(input: $input) { ${RUN} } }`;
    return ((await this.countersign.graphql(query, { input: { runId: this.id, ...more } })) as any).run;
  }
}

export class Project {
  private constructor(
    private readonly countersign: Countersign,
    readonly repository: Repository,
    readonly id: string,
  ) {}

  static async add(countersign: Countersign, files?: Record<string, string>): Promise<Project> {
    const repository = createRepository(files);
    const query = 'mutation($path: String!) { addProject(input: { path: $path }) { id } }';
    const { addProject }: any = await countersign.graphql(query, { path: repository.path });
    return new Project(countersign, repository, addProject.id);
  }

  async start(input: object): Promise<RunDriver> {
    const { startRun }: any = await this.countersign.graphql(
      'mutation($input: StartRunInput!) { startRun(input: $input) { id } }',
      {
        input: { projectId: this.id, goal: 'Find the answer', approval: 'NONE', ...input },
      },
    );
    return new RunDriver(this.countersign, startRun.id);
  }

  execute(steps: object[], more: object = {}): Promise<RunDriver> {
    return this.start({ plan: { steps }, ...more });
  }
}
