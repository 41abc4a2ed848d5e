import {
  argument,
  choicesOption,
  connect,
  defineCommand,
  defineGroup,
  nextPageHint,
  pageOptions,
  textOption,
} from '../kit';
import { questionLines } from '../questions/question-lines';
import { AnswerQuestionDocument, QuestionsDocument } from '../questions/questions.generated';

const list = defineCommand({
  name: 'list',
  summary: 'List the questions that wait for you, most urgent first',
  examples: ['question list', 'question list --status answered --session 3f2a9c1e'],
  parameters: {
    status: choicesOption('--status <status>', 'instead of the open ones', [
      'OPEN',
      'ANSWERED',
      'EXPIRED',
      'WITHDRAWN',
    ]),
    sessionId: textOption('--session <id>', 'only those of this session'),
    ...pageOptions,
  },
  async run({ status, sessionId, ...page }, output) {
    const client = await connect(output);
    const { questions } = await client.request(QuestionsDocument, {
      filter: { status: status.length > 0 ? status : ['OPEN'], sessionId },
      ...page,
    });
    const lines = [...questions.nodes.flatMap(questionLines), ...nextPageHint(questions.pageInfo)];
    return { value: questions, lines: lines.length > 0 ? lines : ['No questions.'] };
  },
});

const answer = defineCommand({
  name: 'answer',
  summary: 'Answer a question',
  details: 'The first valid answer wins. Approving a landing question approves and lands.',
  examples: [
    'question answer 7be01d44 approve',
    'question answer 7be01d44 reject --comment "Wrong approach"',
  ],
  parameters: {
    questionId: argument('question', "the question's id, or a unique prefix of it"),
    answer: argument('answer', 'one of its options, or any text where it allows that'),
    comment: textOption('--comment <text>', 'why; some answers need it'),
  },
  async run(input, output) {
    const client = await connect(output);
    const { answerQuestion: question } = await client.request(AnswerQuestionDocument, { input });
    return { value: question, lines: questionLines(question) };
  },
});

export const questionCommands = defineGroup('question', 'List and answer what waits for you', [list, answer]);
