import type { Client, Output } from '../kit';
import { questionLines } from './question-lines';
import { QuestionsDocument } from './questions.generated';

/** For a command that waits on a session: each call tells of the jobs that were cancelled since the last. */
export function cancelledJobTeller(client: Client, output: Output, sessionId: string): () => Promise<void> {
  const told = new Set<string>();
  return async () => {
    const { questions } = await client.request(QuestionsDocument, {
      filter: { sessionId, status: ['OPEN'] },
    });
    for (const question of questions.nodes.filter(({ id, topic }) => topic === 'job' && !told.has(id))) {
      told.add(question.id);
      output.tell(...questionLines(question));
    }
  };
}
