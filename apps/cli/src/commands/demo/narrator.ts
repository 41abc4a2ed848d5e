import { type Line, MARKS, oneLine, type Output, paint } from '../../kit';
import { flagLine } from '../../sessions/evidence';
import { reportLines, unnoticedLines } from '../../sessions/tests';
import { validationLine } from '../../sessions/validations';
import type { DemoProgressQuery } from './demo.generated';

export type DemoPackage = NonNullable<DemoProgressQuery['workPackage']>;
type Chunk = DemoPackage['chunks'][number];

interface Event {
  id: string;
  at: string;
  speaker: string;
  lines: Line[];
}

const SPEAKERS: Partial<Record<Chunk['evidence'][number]['role'], string>> = {
  DEVELOPER: 'Developer (scripted)',
  QA: 'QA (scripted)',
  OPERATOR: 'You',
};
const ENGINE = 'Countersign';
const MARGIN = 22;

/** Tells what the server has on record, each thing once. It knows nothing of the script. */
export class Narrator {
  private readonly told = new Set<string>();

  constructor(private readonly output: Output) {}

  tell({ chunks }: DemoPackage): void {
    for (const chunk of chunks.filter(({ status }) => status !== 'BACKLOG')) {
      this.once(chunk.key, ['', [paint('bold', `Chunk ${chunk.key}: `), chunk.definition.goal]]);
      for (const { id, speaker, lines } of eventsOf(chunk)) this.once(id, spoken(speaker, lines));
      if (chunk.status === 'DONE')
        this.once(`${chunk.key} done`, spoken(ENGINE, [[MARKS.good, " Committed on the package's branch."]]));
    }
  }

  private once(id: string, lines: Line[]): void {
    if (!this.told.has(id)) this.output.print(...lines);
    this.told.add(id);
  }
}

function eventsOf({ key, evidence, session }: Chunk): Event[] {
  const said = evidence.flatMap(({ id, role, text, createdAt }): Event[] => {
    const speaker = SPEAKERS[role];
    return speaker ? [{ id, at: createdAt, speaker, lines: [oneLine(text)] }] : [];
  });
  const checked = (session?.validations ?? []).flatMap((validation): Event[] => {
    const { id, finishedAt, report } = validation;
    if (finishedAt === null) return [];
    const lines = [['Ran the tests itself: ', validationLine(validation)], ...reportLines(report)];
    return [{ id, at: finishedAt, speaker: ENGINE, lines }];
  });
  const events = [...said, ...checked].sort((a, b) => a.at.localeCompare(b.at));
  // A flag has no time of its own. It is told after the check of the tree that it is on.
  const current = session?.validations.findLast(
    ({ outdated, finishedAt }) => !outdated && finishedAt !== null,
  );
  const flags = (current ? (session?.flags ?? []) : []).map((flag): Event => ({
    id: `${key} ${flag.message}`,
    at: '',
    speaker: ENGINE,
    lines: [['Flagged: ', flagLine(flag)]],
  }));
  const unnoticed = unnoticedLines(current ? (session?.lineEvidence ?? []) : []).map((line): Event => ({
    id: `${key} ${JSON.stringify(line)}`,
    at: '',
    speaker: ENGINE,
    lines: [['Broke each changed piece: ', line]],
  }));
  return events.toSpliced(events.findIndex(({ id }) => id === current?.id) + 1, 0, ...flags, ...unnoticed);
}

function spoken(speaker: string, lines: Line[]): Line[] {
  const style = speaker === ENGINE ? 'cyan' : 'dim';
  return lines.map((line, index) => ['  ', paint(style, (index === 0 ? speaker : '').padEnd(MARGIN)), line]);
}
