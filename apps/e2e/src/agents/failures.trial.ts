import { setTimeout as sleep } from 'node:timers/promises';
import { type Answer, StrictProvider } from '@countersign/strict-provider';
import { addProject, mutate } from '../api/testing/sessions';
import { type Countersign, eventually } from '../harness';
import { TESTED_PRESETS } from './testing/install';
import { startWithAgent } from './testing/start-with-agent';

const SOON = { 'retry-after-ms': '20', 'retry-after': '1' };
const TOO_LONG = {
  status: 400,
  message: 'prompt is too long: 250000 tokens > 200000 maximum',
  code: 'context_length_exceeded',
};
const GOES_ON = expect.stringMatching(/^replied: .*[Dd]one\.$/);
const INSTRUCTIONS = {
  'AGENTS.md': 'Mind the aardvark.\n',
  'CLAUDE.md': 'Mind the capybara.\n',
  'GEMINI.md': 'Mind the gecko.\n',
};

/** What the model answers, by how often it has been asked. */
const WAYS: Record<string, (asked: number) => Answer> = {
  none: () => 'Done.',
  '429': () => ({ status: 429, message: 'Rate limit reached', headers: SOON }),
  '503': () => ({ status: 503, message: 'Service unavailable', headers: SOON }),
  '400': () => ({ status: 400, message: 'Invalid request: unknown parameter' }),
  'too long once': (asked) => (asked === 1 ? TOO_LONG : 'Done.'),
  // opencode tries again without end.
  'broken stream': (asked) => (asked <= 8 ? { text: 'Half', ending: 'broken' } : 'Done.'),
  refusal: () => ({ ending: 'refusal' }),
  'refusal with text': () => ({ text: 'Half', ending: 'refusal' }),
  'empty once': (asked) => (asked === 1 ? '' : 'Done.'),
  'length once': (asked) => (asked === 1 ? { text: 'Half', ending: 'length' } : ' done.'),
};

const EXPECTED = {
  none: 'replied: Done.',
  '429': 'waits',
  '503': 'waits',
  '400': 'UNAVAILABLE',
  'too long once': GOES_ON,
  'broken stream': 'waits',
  refusal: 'REFUSED',
  'refusal with text': 'REFUSED',
  'empty once': 'replied: Done.',
  'length once': 'replied: Half done.',
};

/** What an agent mends by itself. docs/agents.md says the same. */
const EXCEPTIONS = { opencode: { 'broken stream': GOES_ON } };

/** `TEST_WAYS=refusal,429` tries only those, besides the way that does not fail. */
const TRIED = ['none', ...(process.env['TEST_WAYS']?.split(',') ?? Object.keys(WAYS).slice(1))];

describe.each(TESTED_PRESETS)('%s', (preset) => {
  let provider: StrictProvider;
  let countersign: Countersign;

  beforeAll(async () => {
    provider = await StrictProvider.start();
    provider.enforces = false;
    const asked = new Map<string, number>();
    provider.respond = ({ tools, parts }) => {
      const way = /Fail with <(.*?)>/.exec(parts.join())?.[1];
      // Side requests, such as for a title or a summary, offer no tools.
      if (!way || tools.length === 0) return JSON.stringify({ title: `Fail with <${way ?? 'none'}>` });
      asked.set(way, (asked.get(way) ?? 0) + 1);
      return WAYS[way](asked.get(way));
    };
    countersign = await startWithAgent(preset, provider.url, { concurrency: { turns: 9 } });
  });
  afterAll(() => Promise.all([countersign.stop(), provider.stop()]));

  async function outcomeOf(projectId: string, way: string): Promise<string> {
    const input = { projectId, goal: `Fail with <${way}>`, mode: 'AGENT', maxIterations: 1 };
    const { id } = await mutate(countersign, 'startRun', 'StartRunInput', input);
    const query =
      'query ($id: ID) { conversations(runId: $id) { turns { id status reply failure { kind } } } }';
    const turn = await eventually(async () => {
      // Asking without a pause would take the processor from nine agents.
      await sleep(2000);
      const [first] = (await countersign.graphql(query, { id })).conversations[0].turns;
      return ['QUEUED', 'RUNNING'].includes(first.status) ? null : first;
    }, 300_000);
    await countersign.graphql('mutation ($id: ID!) { cancelTurn(id: $id) { id } }', { id: turn.id });
    return turn.status === 'WAITING' ? 'waits' : (turn.failure?.kind ?? `replied: ${turn.reply}`);
  }

  it("gets the repository's instructions once, and passes off no failure of its model", async () => {
    const { id } = await addProject(countersign, INSTRUCTIONS);
    const outcomes = await Promise.all(TRIED.map(async (way) => [way, await outcomeOf(id, way)]));
    const offers = 'models { value }';
    const { models } = await mutate(
      countersign,
      'askAgentOffers',
      'AskAgentOffersInput',
      { projectId: id, agent: preset },
      offers,
    );
    const prompt = provider.requests
      .find(({ tools, parts }) => tools.length > 0 && parts.join().includes('<none>'))
      .parts.join();

    expect({
      ...Object.fromEntries(outcomes),
      instructions: prompt.match(/Mind the \w+/g).sort(),
      offersModels: models.length > 0,
    }).toEqual({
      ...Object.fromEntries(TRIED.map((way) => [way, EXCEPTIONS[preset]?.[way] ?? EXPECTED[way]])),
      instructions: ['Mind the aardvark', 'Mind the capybara', 'Mind the gecko'],
      offersModels: true,
    });
  });
});
