import type { FileStatus, GateStageState } from '@countersign/api';
import { plural } from '@countersign/core';
import {
  type Client,
  columns,
  type Line,
  linkTo,
  MARKS,
  oneLine,
  type Output,
  paint,
  section,
  words,
} from '../kit';
import { syncHint } from '../projects/whereabouts';
import { type Session, sessionPath } from './find';
import { nextCommand } from './next-command';
import { pullRequestLines } from './pull-request';
import type { ChangedFileSummaryFragment } from './sessions.generated';
import { proofLines, reportLines, verdictLines } from './tests';
import { validationLine } from './validations';

const LISTED_FILES = 30;
const FILE_LETTERS: Record<FileStatus, string> = { ADDED: 'A', MODIFIED: 'M', DELETED: 'D', RENAMED: 'R' };
const STAGE_MARKS: Record<GateStageState, Line> = {
  PASSED: MARKS.good,
  PENDING: MARKS.waiting,
  BLOCKED: MARKS.bad,
  WAIVED: MARKS.notable,
};

export function headline({ shortId, title }: Pick<Session, 'shortId' | 'title'>): Line {
  return [paint('cyan', shortId), ' ', paint('bold', oneLine(title))];
}

/** What a person decides on: the change, its checks and the gate. */
export function evidence(session: Session): Line[] {
  const checks = (session.gate?.checks ?? []).flatMap(({ name, validation }): Line[] =>
    validation
      ? [validationLine(validation), ...reportLines(validation.report)]
      : [[MARKS.waiting, ` ${name} has not run`]],
  );
  const { commitMessage } = session.gate ?? session;
  const message = commitMessage === session.title ? [] : commitMessage.split('\n').map(oneLine);
  return [
    ...diffSummary(session),
    ...section('Commit message', message),
    ...section('Checks', checks),
    ...pullRequestLines(session),
    ...gateSummary(session),
  ];
}

export function diffSummary({ diff, shortId, damage, deletedAt }: Session): Line[] {
  if (damage) return ['', paint('red', damage)];
  if (deletedAt) return ['', paint('bold', 'Its content was erased')];
  if (diff.files.length === 0) return ['', paint('bold', 'No files changed')];
  const omitted = diff.files.length - LISTED_FILES;
  return section(`${plural(diff.files.length, 'file')} changed, +${diff.additions} -${diff.deletions}`, [
    ...fileLines(diff.files.slice(0, LISTED_FILES)),
    ...(omitted > 0
      ? [paint('dim', `… and ${omitted} more: countersign session diff ${shortId} --stat`)]
      : []),
  ]);
}

export function fileLines(files: ChangedFileSummaryFragment[]): Line[] {
  return columns(
    files.map(({ status, path, oldPath, binary, additions, deletions }) => [
      FILE_LETTERS[status],
      binary ? 'binary' : [paint('green', `+${additions}`), ' ', paint('red', `-${deletions}`)],
      status === 'RENAMED' && oldPath ? `${oldPath} → ${path}` : path,
    ]),
  );
}

export function gateSummary(session: Session): Line[] {
  const { gate, proof, flags, blockers, project, targetLag, leftBehind } = session;
  if (!gate) return [];
  const stages = gate.stages.map(({ name, state, summary }) => [
    [STAGE_MARKS[state], ` ${words(name)}`],
    summary,
  ]);
  // The approval stage has said so already.
  const blockerLines = blockers
    .filter(({ stage }) => stage !== 'APPROVAL')
    .flatMap(({ code, message, nextAction, waivable }) => [
      [paint(waivable ? 'yellow' : 'red', code), ` ${oneLine(message)}`],
      paint('dim', `  ${oneLine(nextAction)}`),
    ]);
  return [
    ...section(
      'Will not land',
      leftBehind.map(({ message }) => paint('dim', oneLine(message))),
    ),
    ...section('Red then green', proofLines(proof)),
    ...section('Evidence', verdictLines(session)),
    ...section('Gate', [
      ...columns(stages),
      ...(targetLag ? [paint('dim', syncHint(project, targetLag))] : []),
    ]),
    ...section('Flags', flags.map(flagLine)),
    ...section('Blockers', blockerLines),
  ];
}

export function flagLine({ message, path, line }: Session['flags'][number]): Line {
  const place = path ? paint('dim', ` (${oneLine(path)}${line === null ? '' : `:${line}`})`) : '';
  return [MARKS.notable, ` ${oneLine(message)}`, place];
}

export async function whatNext(client: Client, output: Output, session: Session): Promise<Line[]> {
  const command = nextCommand(session);
  const link = await linkTo(client, output, sessionPath(session));
  return ['', ...(command ? [['Next: ', paint('cyan', command)]] : []), `Page: ${link}`];
}
