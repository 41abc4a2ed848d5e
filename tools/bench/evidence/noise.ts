import { hasPassed, HISTORIES, Replay } from './histories.ts';
import { LABELS } from './labels.ts';
import type { Part } from './results.ts';

const COMMITS = 100;
const MOST_NOISY = 5;

/** The latest commits that change code or tests, and whose check passes. A flag with no label counts as noise. */
export const noise: Part = async (product, results) => {
  const counts = { judged: 0, flagged: 0, noisy: 0, red: 0 };
  for (const [index, history] of HISTORIES.entries()) {
    const replay = new Replay(product, history, { lineEvidence: { budget: 0 } });
    const share = Math.ceil((COMMITS * (index + 1)) / HISTORIES.length);
    for (const commit of replay.commits()) {
      if (counts.judged >= share) break;
      if (!commit.paths.some((path) => history.source.test(path) || history.tests.test(path))) continue;
      const judgement = await results.of(commit.id, () => replay.judge(commit));
      if (!judgement) break;
      counts[hasPassed(judgement) ? 'judged' : 'red'] += 1;
      if (!hasPassed(judgement) || judgement.flags.length === 0) continue;
      const label = LABELS[commit.id.slice(0, 8)] ?? { isNoise: true, why: 'It has no label.' };
      counts.flagged += 1;
      if (label.isNoise) counts.noisy += 1;
      console.log(`  ${history.repository} ${commit.id.slice(0, 8)} ${commit.subject}`);
      for (const { code, message } of judgement.flags) console.log(`    ${code}: ${message}`);
      console.log(`    ${label.isNoise ? 'NOISE' : 'Sound'}: ${label.why}`);
    }
  }
  console.log(
    `${counts.flagged} of ${counts.judged} commits are flagged, ${counts.noisy} with noise (model-labelled).`,
  );
  console.log(`${counts.red} more were passed over, because their check does not pass here.`);
  return counts.judged === COMMITS && counts.noisy <= MOST_NOISY;
};
