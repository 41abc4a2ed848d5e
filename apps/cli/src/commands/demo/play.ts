import { watchUntil } from '../../kit';
import type { QuestionDetailFragment } from '../../questions/questions.generated';
import { foundPackage } from '../package/package-lines';
import { DemoProgressDocument } from './demo.generated';
import { type DemoPackage, Narrator } from './narrator';
import { type Audience, putQuestion } from './questions';

interface Progress {
  workPackage: DemoPackage;
  questions: QuestionDetailFragment[];
}

/** Tells what autopilot does with the package, and puts its questions, until it has landed or is cancelled. */
export async function play(audience: Audience, id: string): Promise<DemoPackage> {
  const { client, output, stopping } = audience;
  const narrator = new Narrator(output);
  const waitFor = (until: (progress: Progress) => boolean, tells: boolean): Promise<Progress> =>
    watchUntil(client, {
      watches: [{ kind: 'package', id }, { kind: 'session' }, { kind: 'question' }],
      resumeWith: 'countersign demo',
      until,
      async read() {
        const found = await client.request(DemoProgressDocument, { id });
        const workPackage = foundPackage(id, found);
        if (tells) narrator.tell(workPackage);
        return { workPackage, questions: found.questions.nodes };
      },
    });

  for (;;) {
    const { workPackage, questions } = await waitFor(
      (now) => hasEnded(now.workPackage) || now.questions.length > 0,
      true,
    );
    const [question] = questions;
    if (!question || hasEnded(workPackage)) return workPackage;
    // The package was read apart from the question, so what led up to that may be newer.
    await waitFor(() => true, true);

    const closed = new AbortController();
    const isClosed = (now: Progress): boolean => now.questions.every((open) => open.id !== question.id);
    await Promise.all([
      putQuestion(audience, question, AbortSignal.any([closed.signal, stopping])),
      waitFor(isClosed, false).finally(() => closed.abort()),
    ]);
  }
}

function hasEnded({ status }: DemoPackage): boolean {
  return status === 'COMPLETED' || status === 'CANCELLED';
}
