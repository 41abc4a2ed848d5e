import { calls, PROVIDERS, Rig } from './testing/rig';

const CALLS = 300;
const CALLS_IN_A_STEP = 10;
const GOAL = 'Read all 300 files, and keep the cents.';

it.each(PROVIDERS)(
  'finishes 300 tool calls through compactions, a 429, a broken stream and a restart, over the %s API',
  async (provider) => {
    const rig = await Rig.start(provider, { contextTokens: 16_000 });
    const { server } = rig;
    server.contextTokens = 20_000;
    const mishaps = new Map([
      [60, { status: 429, message: 'Slow down' }],
      [150, { text: 'Now I', ending: 'broken' }],
    ]);
    // The model knows only what it is sent: it goes on from the last result in its context.
    server.respond = ({ tools, parts }) => {
      const prompt = parts.join('\n');
      if (tools.length === 0)
        return `Summary ${rig.text('notice').split('summarised').length}. ${/We chose \w+/.exec(prompt)?.[0]}.`;
      const done = Math.max(
        0,
        ...[...prompt.matchAll(/End of file (\d+)/g)].map(([, number]) => Number(number)),
      );
      const mishap = mishaps.get(done);
      if (mishaps.delete(done)) return mishap;
      const next = Array.from({ length: CALLS_IN_A_STEP }, (_, index) => ({
        path: String(done + index + 1),
      }));
      return done === CALLS
        ? 'All read.'
        : { text: done === 0 ? 'We chose integers.' : '', ...calls('read_file', ...next) };
    };
    const made = new Map<string, string>();
    let crashes = 1;
    rig.tool = ({ path }, id) => {
      made.set(id, path);
      if (path === '230' && crashes-- > 0) throw new Error('The process was killed');
      if (path === '2') return { outcome: 'failed', output: 'EACCES on the ledger' };
      return { outcome: 'succeeded', output: `${'a line of text\n'.repeat(20)}End of file ${path}` };
    };

    const outcomes = [];
    while (outcomes.length < 4)
      outcomes.push(await rig.turn({ prompt: GOAL }).catch(({ message }) => ({ outcome: message })));
    await server.stop();

    expect(outcomes.map(({ outcome }) => outcome)).toEqual([
      'waiting',
      'waiting',
      'The process was killed',
      'replied',
    ]);
    expect(outcomes.at(-1).reply).toBe('All read.');
    expect([...made.values()]).toEqual(Array.from({ length: CALLS }, (_, index) => String(index + 1)));
    expect(server.refusals).toEqual([]);
    for (const kept of [GOAL, 'We chose integers', 'EACCES on the ledger'])
      expect(rig.sent(-1)).toContain(kept);

    const compactions = server.requests.filter(({ tools }) => tools.length === 0).length;
    const prompts = server.requests
      .filter(({ tools }) => tools.length > 0)
      .map(({ parts }) => parts.join('\n'));
    const newPrefixes = prompts.filter(
      (prompt, index) => index > 0 && !prompt.startsWith(prompts[index - 1]),
    );
    expect(compactions).toBeGreaterThanOrEqual(3);
    expect(newPrefixes).toHaveLength(compactions);
    // Every call that came to its end is on record, the summaries too.
    expect(rig.spent.length).toBeGreaterThanOrEqual(server.requests.length - 2);
  },
);
