import { splitCommand, toAgentViews } from './model-view';

it('splits a command at spaces outside quotes', () => {
  expect(splitCommand(` sh  -c "echo 'a b'" --name='c d' ""`)).toEqual([
    'sh',
    '-c',
    "echo 'a b'",
    '--name=c d',
    '',
  ]);
});

it('reads a command back as it was shown', () => {
  const words = ['sh', '-c', `echo "it's" $HOME`, '', 'a"b'];
  const [{ agent }] = toAgentViews({
    models: [],
    agents: [{ name: 'script', kind: 'COMMAND', command: words }],
  });
  expect(splitCommand(agent.command)).toEqual(words);
});
