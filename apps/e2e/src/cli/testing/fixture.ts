import { type CliResult, type Countersign, createRepository, type Repository } from '../../harness';

/** The fields of `--json` that the tests look at. */
export interface SessionJson {
  id: string;
  shortId: string;
  status: string;
  tree: string;
  workspacePath: string;
  branch: string;
  landedCommit: string | null;
  blockers: { code: string }[];
  checkpoints: { id: string; number: number }[];
  reviews: { decision: string }[];
}

const CHECK = 'if grep -q broken value.txt; then echo "value is broken"; exit 3; fi';

/** A project whose one check fails when value.txt holds the word "broken". */
export function createProject(rules = '', files: Record<string, string> = {}): Repository {
  return createRepository({
    'countersign.yml': `checks:\n  test: ${CHECK}\n${rules}`,
    'value.txt': 'one\n',
    ...files,
  });
}

export function sessionOf(result: CliResult): SessionJson {
  return result.json() as SessionJson;
}

export function blockersOf(result: CliResult): string[] {
  return sessionOf(result).blockers.map(({ code }) => code);
}

/** Runs a shell script in a new session. */
export function exec(
  countersign: Countersign,
  project: Repository,
  script: string,
  prompt = 'Change the value',
): Promise<CliResult> {
  return countersign.cli(['exec', prompt, '--repo', project.path, '--json', '--', 'sh', '-c', script]);
}
