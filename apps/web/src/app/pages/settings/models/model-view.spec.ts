import { splitCommand } from './model-view';

it('splits a command at spaces outside quotes', () => {
  expect(splitCommand(` sh  -c "echo 'a b'" --name='c d' ""`)).toEqual([
    'sh',
    '-c',
    "echo 'a b'",
    '--name=c d',
    '',
  ]);
});
