import { hasPassed, HISTORIES, Replay, type Commit, type History } from './histories.ts';
import type { Part } from './results.ts';

const FIXES = 30;
const TARGET = 0.9;
const KINDS = ['function', 'branch', 'statement'];
const FIX = /\b(fix\w*|bug|handle\w*|correct\w*|prevent|avoid|allow|support|error)\b/i;

interface Plant {
  path: string;
  text: string;
  /** Its lines of code. */
  lines: number[];
}

/** Real commits that change both code and tests, those that call themselves a fix first, under the default budget. */
export const planted: Part = async (product, results) => {
  const counts = { tried: 0, found: 0, red: 0 };
  for (const [index, history] of HISTORIES.entries()) {
    const share = Math.ceil((FIXES * (index + 1)) / HISTORIES.length);
    const replay = new Replay(product, history, {});
    const isFix = ({ id }: Commit): boolean => FIX.test(replay.git('log', '-1', '--format=%B', id));
    const tested = replay
      .commits()
      .filter(({ paths }) =>
        [history.source, history.tests].every((kind) => paths.some((path) => kind.test(path))),
      );
    const fixes = tested.filter(isFix);
    for (const commit of new Set([...fixes, ...tested])) {
      if (counts.tried >= share) break;
      const kind = counts.tried % KINDS.length;
      const plant = plantIn(replay, history, commit, kind);
      if (!plant) continue;
      const judgement = await results.of(`${commit.id} ${kind}`, () =>
        replay.judge(commit, { [plant.path]: plant.text }),
      );
      if (!judgement) break;
      if (!hasPassed(judgement)) {
        counts.red += 1;
        continue;
      }
      const statusOf = (line: number): string =>
        judgement.lineEvidence.find(
          (one) => one.path === plant.path && one.startLine <= line && line <= one.endLine,
        )?.status ?? 'UNMARKED';
      const statuses = [...new Set(plant.lines.map(statusOf))].join(', ');
      const noticed = judgement.lineEvidence.filter(({ status }) => status === 'NOTICED').length;
      console.log(
        `  ${history.repository} ${commit.id.slice(0, 8)}${fixes.includes(commit) ? ' fix' : ''}, a ${KINDS[kind] ?? ''}: ${statuses} (${noticed} of ${judgement.lineEvidence.length} ranges noticed)`,
      );
      counts.tried += 1;
      if (statuses === 'UNNOTICED') counts.found += 1;
    }
  }
  console.log(`${counts.found} of ${counts.tried} planted hunks are marked unnoticed.`);
  console.log(`${counts.red} more commits were passed over, because their check does not pass here.`);
  return counts.tried === FIXES && counts.found >= TARGET * counts.tried;
};

/** A branch or a statement goes into the function that the fix changes last, where its tests come by. */
function plantIn(
  replay: Replay,
  { source, opening, plants }: History,
  { id }: Commit,
  kind: number,
): Plant | null {
  const written = replay.git('diff', '--name-only', '--diff-filter=d', `${id}^`, id).split('\n');
  const path = written.find((one) => source.test(one));
  if (path === undefined) return null;
  const lines = replay.git('show', `${id}:${path}`).trimEnd().split('\n');
  const changed = Number(
    [...replay.git('diff', '-U0', `${id}^`, id, '--', path).matchAll(/^@@ \S+ \+(\d+)/gm)].at(-1)?.[1],
  );
  const openings = lines.flatMap((line, index) => (opening.test(line) ? [index + 1] : []));
  const after = kind === 0 ? lines.length : (openings.findLast((line) => line <= changed) ?? openings[0]);
  if (after === undefined) return null;
  const indent =
    kind === 0 ? '' : (/^\s*/.exec(lines.slice(after).find((line) => line.trim() !== '') ?? '')?.[0] ?? '');
  const added = (plants[kind] ?? '').split('\n').map((line) => indent + line);
  return {
    path,
    text: `${lines.toSpliced(after, 0, ...added).join('\n')}\n`,
    lines: added.flatMap((line, index) => (/\w/.test(line) ? [after + index + 1] : [])),
  };
}
