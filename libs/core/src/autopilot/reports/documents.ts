import { stringify } from 'yaml';
import { statusInWords } from '../../sessions/transitions';
import { listOf, plural } from '../../text';
import { handoffOf } from './handoff';
import type { ChunkProjection, PackageProjection } from './projection';
import { chunkSummary, packageSummary, renderSection, renderSummary } from './summary';

export interface BundleFile {
  path: string;
  content: string;
}

/** Markdown. */
export function packageReport(projection: PackageProjection): string {
  const { title, chunks, review, targetBranch } = projection;
  const done = chunks.filter(({ status }) => status === 'DONE');
  const remaining = chunks.filter(({ status }) => status !== 'DONE');
  const lines = (some: ChunkProjection[], text: (chunk: ChunkProjection) => string): string[] =>
    some.map((chunk) => `${chunk.definition.key}: ${text(chunk)}`);
  const sections = {
    'Chunks done': lines(
      done,
      ({ definition, attempts }) => `${definition.goal} (${plural(attempts, 'attempt')})`,
    ),
    'Chunks remaining': lines(
      remaining,
      ({ definition, status }) => `${definition.goal} (${statusInWords(status)})`,
    ),
    Commits: [
      ...lines(done, ({ commit }) => commit ?? ''),
      ...(review?.commit ? [`The merge on ${targetBranch}: ${review.commit}`] : []),
    ],
    QA: lines(done, qaHistory),
    'Clean-up': lines(done, ({ strayFiles }) =>
      strayFiles.length > 0
        ? `stray files: ${listOf(strayFiles)}`
        : 'no stray files, and its turns have ended',
    ),
    'Stop reason': whyStopped(projection, remaining.length),
    'Review needed': handoffOf(projection).blockers,
  };
  const rendered = Object.entries(sections).map(([heading, items]) => renderSection(heading, items));
  return `${[`# ${title}`, renderSummary(packageSummary(projection)), ...rendered].join('\n\n')}\n`;
}

/** YAML, for another tool or agent to pick the work up from. */
export function packagePacket(projection: PackageProjection): string {
  const packet = { handoff: handoffOf(projection), summary: packageSummary(projection), ...projection };
  return stringify(packet, { aliasDuplicateObjects: false });
}

/** `definition` is the package as text that can be imported again. */
export function packageBundle(projection: PackageProjection, definition: string): BundleFile[] {
  return [
    { path: 'report.md', content: packageReport(projection) },
    { path: 'packet.yml', content: packagePacket(projection) },
    { path: 'package.yml', content: definition },
    ...projection.chunks.map((chunk) => ({
      path: `chunks/${chunk.definition.key}.md`,
      content: `# ${chunk.definition.key}\n\n${renderSummary(chunkSummary(chunk, projection))}\n`,
    })),
  ];
}

function whyStopped({ status, stopReason }: PackageProjection, remaining: number): string[] {
  if (status === 'CANCELLED') return ['It was cancelled.'];
  if (status === 'COMPLETED')
    return [
      remaining > 0 ? `It landed with ${plural(remaining, 'chunk')} left out.` : 'Every chunk has landed.',
    ];
  return stopReason === null ? [] : [stopReason];
}

function qaHistory({ evidence }: ChunkProjection): string {
  return evidence.flatMap(({ verdict }) => (verdict ? [verdict.verdict] : [])).join(', then ');
}
