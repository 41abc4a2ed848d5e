import { CountersignError, isStep } from '@countersign/core';
import { argument, type Client, EXIT, type Outcome, type Output, watchUntil, withSpinner } from '../../kit';
import { requirementLines } from './requirement-lines';
import { type RequirementDetailFragment, RequirementDocument } from './requirement.generated';

export const requirementArgument = argument('requirement', "the requirement's id, or a unique prefix of it");

export async function findRequirement(client: Client, id: string): Promise<RequirementDetailFragment> {
  const { requirement } = await client.request(RequirementDocument, { id });
  if (requirement) return requirement;
  throw new CountersignError(
    'NOT_FOUND',
    `There is no requirement ${id}. List them with: countersign requirement list`,
  );
}

/** Shows it, and with `waits`, only once no role is at work on it. */
export async function requirementOutcome(
  client: Client,
  output: Output,
  requirement: RequirementDetailFragment,
  waits: boolean,
): Promise<Outcome> {
  if (!waits) return { value: requirement, lines: requirementLines(requirement) };
  const { id, shortId } = requirement;
  const value = await withSpinner(output, `The roles are at work on requirement ${shortId}`, () =>
    watchUntil(client, {
      watches: [{ kind: 'requirement', id }],
      read: () => findRequirement(client, id),
      until: ({ status, questions }) => !isStep(status) || questions.length > 0,
      resumeWith: `countersign requirement show ${shortId} --follow`,
    }),
  );
  return {
    value,
    lines: requirementLines(value),
    exitCode: value.status === 'BLOCKED' || isStep(value.status) ? EXIT.failed : EXIT.done,
  };
}
