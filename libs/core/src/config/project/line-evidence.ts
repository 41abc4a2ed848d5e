import { z } from 'zod';
import { durationField } from '../fields';

const DEFAULT_BUDGET = 5;

export const lineEvidenceSchema = z.object({
  budget: z
    .union([
      z
        .number()
        .min(0)
        .max(1000)
        .transform((times) => ({ times })),
      durationField.transform((ms) => ({ ms })),
    ])
    .prefault(DEFAULT_BUDGET)
    .describe(
      "How long it may take: a multiple of the test check's duration, or a time such as 10m. 0 turns it off.",
    ),
});
