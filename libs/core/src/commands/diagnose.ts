import { listOf } from '../text';

const NOT_FOUND_EXIT_CODE = 127;
const NOT_FOUND = /(?:^|: )['‘]?([\w.+-]+)['’]?: (?:(?:command )?not found|No such file or directory)$/gm;
const REFUSED_PORT = /^.*(?:ECONNREFUSED|[Cc]onnection refused|[Cc]ouldn't connect|[Cc]ould not connect).*$/m;
const LOOPBACK_PORT = /(?:localhost|127\.0\.0\.1|::1)\W*(?:port )?(\d{2,5})\b/;

/** No change brings these along, so wherever one is missed, the machine lacks it. */
const TOOLCHAINS = new Set(
  `node npm npx pnpm yarn bun deno corepack python python3 pip pip3 uv poetry go cargo rustc java mvn gradle
   ruby bundle php composer dotnet make cmake cc gcc g++ clang git docker redis-server postgres initdb psql`.split(
    /\s+/,
  ),
);

interface Failure {
  readonly script: string;
  readonly exitCode: number | null;
  /** The end of what it printed. */
  readonly output: string;
  /** The names of the server's variables that it did not get. */
  readonly withheld: readonly string[];
  readonly hasOwnLoopback: boolean;
  readonly isInstalled: (program: string) => boolean;
}

export interface Diagnosis {
  /** A program that it calls and the machine lacks. */
  readonly missingProgram: string | null;
  /** Sentences on what it may have missed, each with the step that provides it. */
  readonly hints: readonly string[];
}

/** What the surroundings may have had to do with a command's failure. */
export function diagnose(failure: Failure): Diagnosis {
  const missingProgram = missingProgramOf(failure);
  if (missingProgram === null) return { missingProgram, hints: hintsFor(failure) };
  const hint = `This machine has no "${missingProgram}" on the server's PATH. Install it there, and restart Countersign if its folder is new.`;
  return { missingProgram, hints: [hint] };
}

function missingProgramOf({ script, exitCode, output, isInstalled }: Failure): string | null {
  const called = new Set(exitCode === NOT_FOUND_EXIT_CODE ? script.split(/[\s;&|()]+/) : []);
  // Only the last: an earlier one was got over.
  const [, program] = [...output.matchAll(NOT_FOUND)].at(-1) ?? [];
  if (program === undefined || isInstalled(program)) return null;
  const isToolchain = exitCode === NOT_FOUND_EXIT_CODE && TOOLCHAINS.has(program);
  return called.has(program) || isToolchain ? program : null;
}

function hintsFor({ script, output, withheld, hasOwnLoopback }: Failure): string[] {
  const words = new Set(`${script} ${output}`.split(/\W+/));
  const missed = withheld.filter((name) => name.length > 3 && words.has(name));
  const [, port] = (hasOwnLoopback && LOOPBACK_PORT.exec(REFUSED_PORT.exec(output)?.[0] ?? '')) || [];
  const [first] = missed;
  return [
    first &&
      `It did not get the server's ${listOf(missed, 5)}. To pass one on, add \`env: { ${first}: { from: ${first} } }\` to countersign.yml.`,
    port &&
      `It has a loopback of its own. To reach this machine's port ${port}, add \`network: { allow: ["localhost:${port}"] }\` to countersign.yml.`,
    /Read-only file system|EROFS/.test(output) &&
      'It can write only its checkout, HOME and /tmp. To share another folder, list that under `sandbox: { writable }` in config.yml.',
  ].filter((hint): hint is string => Boolean(hint));
}
