import { describeDraft, impactLines, listOf } from '@countersign/core';
import { type Line, oneLine, paint, section, words } from '../../kit';
import { questionLines } from '../../questions/question-lines';
import { packageState } from '../package/package-lines';
import type { RequirementDetailFragment } from './requirement.generated';

type Requirement = RequirementDetailFragment;

export function requirementLines(requirement: Requirement): Line[] {
  const { shortId, title, status, standing, source, versions, findings, impact, questions } = requirement;
  const latest = versions.at(-1);
  // The approval's question repeats the draft, and the next command stands for it.
  const waiting = questions.filter(({ kind }) => kind !== 'APPROVAL');
  return [
    [
      'Requirement ',
      paint('cyan', shortId),
      ' ',
      paint('bold', title),
      paint('dim', ` (${words(standing.progress ?? status)})`),
    ],
    standing.summary,
    ...(latest
      ? section(`Version ${latest.number}`, describeDraft(latest.draft).split('\n'))
      : section('Idea', source.split('\n'))),
    ...section('Versions', versions.map(versionLine)),
    ...section('To be mended', findings.map(oneLine)),
    ...section('Work packages', requirement.plans.map(planLine)),
    ...section('Effect on planned work', impact ? impactLines(impact).map(oneLine) : []),
    ...section('Waiting for you', waiting.flatMap(questionLines)),
    ...(standing.command ? ['', ['Next: ', paint('cyan', standing.command)]] : []),
  ];
}

function versionLine({ number, author, review, approvedBy }: Requirement['versions'][number]): Line {
  const approval = approvedBy === null ? '' : `, approved by ${approvedBy}`;
  return `${number}. By ${author}, ${review ? `review: ${review.verdict}` : 'not reviewed'}${approval}`;
}

function planLine({ version, workPackage, chunks }: Requirement['plans'][number]): Line {
  const keys = listOf(chunks.map(({ key }) => key));
  return [
    paint('cyan', workPackage.shortId),
    ` (${packageState(workPackage)}), from version ${version}: ${keys}`,
  ];
}
