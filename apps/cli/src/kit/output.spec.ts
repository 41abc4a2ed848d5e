import { Output } from './output';
import { columns } from './table';
import { paint } from './text';

function capture({ json = false, isTTY = false, env = {} } = {}): {
  output: Output;
  stdout: string[];
  stderr: string[];
} {
  const stdout: string[] = [];
  const stderr: string[] = [];
  const stream = (written: string[]) => ({ isTTY, write: (text: unknown) => written.push(String(text)) });
  const output = new Output(json, { stdin: { isTTY }, stdout: stream(stdout), stderr: stream(stderr), env });
  return { output, stdout, stderr };
}

describe('Output', () => {
  it.each([
    [{ isTTY: true }, '\u001b[32mok\u001b[39m\n'],
    [{ isTTY: false }, 'ok\n'],
    [{ isTTY: true, env: { NO_COLOR: '1' } }, 'ok\n'],
    [{ isTTY: true, env: { TERM: 'dumb' } }, 'ok\n'],
  ])('colours only a terminal that wants it: %j', (surroundings, expected) => {
    const { output, stdout } = capture(surroundings);
    output.print(paint('green', 'ok'));
    expect(stdout).toEqual([expected]);
  });

  it('shows control characters and direction marks instead of obeying them', () => {
    const { output, stdout } = capture();
    output.print(paint('bold', 'a\u001b[2Jb\rc\u009bd\u202ee\t資料'));
    expect(stdout).toEqual(['a\\u001b[2Jb\\u000dc\\u009bd\\u202ee\t資料\n']);
  });

  it('keeps standard output to one JSON value, even when a failure follows the result', () => {
    const { output, stdout, stderr } = capture({ json: true });
    output.print('evidence');
    output.finish({ value: { text: 'a\u009bb' }, lines: ['for people'] });
    output.fail({ code: 'INTERNAL', message: 'later', exitCode: 1 });

    expect(JSON.parse(stdout.join(''))).toEqual({ text: 'a\u009bb' });
    expect(stdout.join('')).not.toContain('\u009b');
    expect(stderr).toEqual(['evidence\n', 'error: later\n']);
  });

  it('shows progress only on a terminal, and clears it before the next line', () => {
    const [piped, terminal] = [capture(), capture({ isTTY: true, env: { NO_COLOR: '1' } })];
    for (const { output } of [piped, terminal]) {
      output.progress('working');
      output.tell('done');
    }
    expect(piped.stderr.join('')).toBe('done\n');
    expect(terminal.stderr.join('')).toBe('\r\u001b[2Kworking\r\u001b[2Kdone\n');
  });

  it('aligns columns by their visible width, and keeps a row on one line', () => {
    const { output, stdout } = capture();
    output.print(
      ...columns([
        [paint('red', 'a'), 'two\nlines'],
        ['long', ''],
      ]),
    );
    expect(stdout).toEqual(['a     two lines\nlong\n']);
  });
});
