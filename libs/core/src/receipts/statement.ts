import { z } from 'zod';

const STATEMENT_TYPE = 'https://in-toto.io/Statement/v1';
const PREDICATE_TYPE = 'urn:countersign:receipt:v1';

// Unknown keys are ignored, so a receipt with fields from a later version still verifies.
const predicateSchema = z.object({
  sessionId: z.string(),
  baseCommit: z.string(),
  checks: z.array(z.object({ name: z.string(), command: z.string(), status: z.string() })),
  verdicts: z.array(z.object({ role: z.string(), verdict: z.string(), tree: z.string() })),
  waivers: z.array(z.object({ code: z.string(), subject: z.string(), reason: z.string() })),
  evidence: z
    .object({
      verdict: z.string(),
      flags: z.array(z.object({ code: z.string(), path: z.string().nullable() })),
      /** How many changed lines have each status. */
      lines: z.record(z.string(), z.number()),
      unnoticed: z.array(z.string()),
    })
    .optional(),
  approver: z.string(),
  agents: z.array(z.object({ role: z.string(), agent: z.string(), model: z.string().nullable() })),
  /** The head of the session's chain when the branch moved. */
  journal: z.object({ sequence: z.number(), hash: z.string() }),
  prompt: z.string().optional(),
  /** Set on the head of a pull request: it was checked and approved, and has yet to be merged. */
  proposed: z.literal(true).optional(),
  /** Set on what a forge merged. `rebased` names the commits before it that the same merge put on the target. */
  pullRequest: z.object({ url: z.string(), head: z.string(), rebased: z.array(z.string()) }).optional(),
});

const statementSchema = z.object({
  _type: z.literal(STATEMENT_TYPE),
  subject: z.tuple([
    z.object({ name: z.string(), digest: z.object({ gitCommit: z.string(), gitTree: z.string() }) }),
  ]),
  predicateType: z.literal(PREDICATE_TYPE),
  predicate: predicateSchema,
});

/** An in-toto statement about one landed commit. */
export type ReceiptStatement = z.infer<typeof statementSchema>;

export interface Landed {
  commit: string;
  tree: string;
}

export type ReceiptStatus = 'VERIFIED' | 'NO_RECEIPT' | 'BAD_SIGNATURE' | 'CHANGED_TREE' | 'OTHER_COMMIT';

export function statementFor(
  branch: string,
  { commit, tree }: Landed,
  predicate: ReceiptStatement['predicate'],
): ReceiptStatement {
  return {
    _type: STATEMENT_TYPE,
    subject: [{ name: branch, digest: { gitCommit: commit, gitTree: tree } }],
    predicateType: PREDICATE_TYPE,
    predicate,
  };
}

export function asStatement(value: unknown): ReceiptStatement | null {
  return statementSchema.safeParse(value).data ?? null;
}

/** Whether a statement with a good signature is about this commit. Git can copy a note to a rewritten one. */
export function matchStatement(
  { subject: [{ digest }] }: ReceiptStatement,
  { commit, tree }: Landed,
): ReceiptStatus {
  if (digest.gitTree !== tree) return 'CHANGED_TREE';
  return digest.gitCommit === commit ? 'VERIFIED' : 'OTHER_COMMIT';
}
