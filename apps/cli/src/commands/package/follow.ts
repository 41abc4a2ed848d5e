import { type Client, type Output, paint, watchUntil, words } from '../../kit';
import { QuestionPrompts } from '../../questions/question-prompts';
import { foundPackage } from './package-lines';
import { type PackageDetailFragment, WorkPackageDocument } from './package.generated';

/** Tells what happens until autopilot has nothing more to do, and puts its questions to the person at the terminal. */
export async function followPackage(
  client: Client,
  output: Output,
  { id, shortId }: PackageDetailFragment,
): Promise<PackageDetailFragment> {
  const prompts = new QuestionPrompts(client, output);
  const told = new Map<string, string>();
  const read = async (): Promise<PackageDetailFragment> => {
    const progress = foundPackage(id, await client.request(WorkPackageDocument, { id }));
    if (!isAtWork(progress) || prompts.isAsking(progress.questions)) return progress;
    for (const { key, status, attempts } of progress.chunks) {
      const news = `${words(status)}${attempts > 1 ? `, attempt ${attempts}` : ''}`;
      if (status !== 'BACKLOG' && told.get(key) !== news) output.tell([paint('bold', key), ` ${news}`]);
      told.set(key, news);
    }
    prompts.offer(progress.questions);
    return progress;
  };
  try {
    return await watchUntil(client, {
      watches: [{ kind: 'package', id }, { kind: 'question' }],
      read,
      until: (progress) => !isAtWork(progress),
      resumeWith: `countersign package show ${shortId} --follow`,
    });
  } finally {
    prompts.close();
  }
}

function isAtWork({ status }: PackageDetailFragment): boolean {
  return status === 'ACTIVE' || status === 'WAITING';
}
