import { stringify } from 'yaml';
import { deliverySummary } from '../../sessions/delivery';
import { listOf, plural } from '../../text';
import type { ChunkOutcomeKind } from '../outcomes';
import { handoffOf } from './handoff';
import { countedChunks, isDelivered, type ChunkProjection, type PackageProjection } from './projection';
import {
  chunkInWords,
  chunkSummary,
  packageSummary,
  renderSection,
  renderSummary,
  splitLine,
} from './summary';

export interface BundleFile {
  path: string;
  content: string;
}

/** Markdown. */
export function packageReport(projection: PackageProjection): string {
  const { title, chunks, delivery } = projection;
  const done = chunks.filter(isDelivered);
  const remaining = countedChunks(projection).filter((chunk) => !isDelivered(chunk));
  const split = chunks.filter(({ outcome }) => outcome.kind === 'SPLIT');
  const lines = (some: ChunkProjection[], text: (chunk: ChunkProjection) => string): string[] =>
    some.map((chunk) => `${chunk.definition.key}: ${text(chunk)}`);
  const sections = {
    'Chunks done': lines(
      done,
      ({ definition, attempts }) => `${definition.goal} (${plural(attempts, 'attempt')})`,
    ),
    ...(split.length > 0 && { 'Chunks split': lines(split, (chunk) => splitLine(chunk, projection)) }),
    'Chunks remaining': lines(remaining, (chunk) => `${chunk.definition.goal} (${chunkInWords(chunk)})`),
    Commits: [
      ...lines(done, ({ commit }) => commit ?? ''),
      ...(delivery.state === 'ON_BRANCH'
        ? [`The merge on ${delivery.branch}: ${delivery.commit ?? ''}`]
        : []),
    ],
    QA: lines(done, qaHistory),
    'Clean-up': lines(done, ({ strayFiles }) =>
      strayFiles.length > 0
        ? `stray files: ${listOf(strayFiles)}`
        : 'no stray files, and its turns have ended',
    ),
    'Stop reason': whyStopped(projection),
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

function whyStopped({ status, stopReason, delivery, chunks }: PackageProjection): string[] {
  if (status === 'CANCELLED') return ['It was cancelled.'];
  if (status === 'COMPLETED') {
    if (delivery.state !== 'ON_BRANCH') return [deliverySummary(delivery)];
    const missing = (kind: ChunkOutcomeKind): number =>
      chunks.filter(({ outcome }) => outcome.kind === kind).length;
    const [leftOut, gone] = [missing('LEFT_OUT'), missing('UNDONE') + missing('DROPPED')];
    return [
      ...(leftOut + gone === 0 ? ['Every chunk has landed.'] : []),
      ...(leftOut > 0 ? [`It landed with ${plural(leftOut, 'chunk')} left out.`] : []),
      ...(gone > 0 ? [`It is on ${delivery.branch} with ${plural(gone, 'chunk')} undone.`] : []),
    ];
  }
  return stopReason === null ? [] : [stopReason];
}

function qaHistory({ evidence }: ChunkProjection): string {
  return evidence.flatMap(({ verdict }) => (verdict ? [verdict.verdict] : [])).join(', then ');
}
