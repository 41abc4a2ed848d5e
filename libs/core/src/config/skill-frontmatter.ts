import { z } from 'zod';
import { nearest } from '../text/nearest';

const checksField = z
  .union([z.string(), z.array(z.string())])
  .transform((checks) => (typeof checks === 'string' ? checks.split('\n') : checks))
  .transform((checks) => checks.map((check) => check.replaceAll('\u00A0', ' ').trim()).filter(Boolean));

/** Other tools have keys of their own, so only a near miss of ours is refused: it would drop the checks. */
function refuseNearMisses(fields: object, context: z.RefinementCtx): void {
  for (const key of Object.keys(fields)) {
    const meant = nearest(key, ['checks', 'metadata']);
    if (
      !meant ||
      meant === key ||
      Math.abs(meant.length - key.length) > 1 ||
      meant[0] !== key[0]?.toLowerCase()
    )
      continue;
    context.addIssue({
      code: 'custom',
      path: [key],
      message: `is not a known key. Did you mean "${meant}"?`,
    });
  }
}

export const skillFrontmatterSchema = z
  .looseObject({
    name: z.string().trim().optional().describe("The name of the skill's folder."),
    description: z.string().trim().min(1).max(1024).describe('What it does, and when to use it.'),
    checks: checksField
      .optional()
      .describe("Names of the project's checks, or commands, that must pass after it."),
    metadata: z
      .looseObject({ checks: checksField.optional() })
      .superRefine(refuseNearMisses)
      .optional()
      .describe('Where other tools let a skill keep `checks`.'),
  })
  .superRefine(refuseNearMisses);
