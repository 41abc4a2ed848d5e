import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Product } from '../product.ts';

/** Null deletes a file. */
export type Files = Record<string, string | null>;

export interface Judgement {
  blockers: { code: string }[];
  flags: { code: string; message: string; path: string | null }[];
  validations: { status: string; exitCode: number | null; report: { counts: { passed: number } } | null }[];
  lineEvidence: { path: string; startLine: number; endLine: number; status: string }[];
}

const POLL_MS = 200;
const START = 'mutation($input: StartSessionInput!) { startSession(input: $input) { id workspacePath } }';
const VALIDATE = 'mutation($input: RunValidationInput!) { runValidation(input: $input) { id } }';
const CANCEL = 'mutation($input: FinalizeSessionInput!) { finalizeSession(input: $input) { id } }';
const RUNS =
  'query($id: ID!) { session(id: $id) { validations(kinds: [CHECK, BASELINE, PROOF]) { status } } }';
const LINES = 'query($id: ID!) { session(id: $id) { lineEvidence { status } } }';
const JUDGEMENT = `query($id: ID!) { session(id: $id) {
  blockers { code } flags { code message path } lineEvidence { path startLine endLine status }
  validations { status exitCode report { counts { passed } } } } }`;

/** Makes a change in a new session, and gives what the gate says once nothing more is being tried. */
export async function judge(
  product: Product,
  projectId: string,
  change: (workspace: string) => void,
): Promise<Judgement> {
  const { startSession } = await product.graphql<{ startSession: { id: string; workspacePath: string } }>(
    START,
    {
      input: { projectId, prompt: 'Benchmark' },
    },
  );
  const { id, workspacePath } = startSession;
  change(workspacePath);
  await product.graphql(VALIDATE, { input: { sessionId: id } });
  const read = async (query: string): Promise<Judgement> =>
    (await product.graphql<{ session: Judgement }>(query, { id })).session;
  while ((await read(RUNS)).validations.some(({ status }) => status === 'QUEUED' || status === 'RUNNING'))
    await sleep(POLL_MS);
  while ((await read(LINES)).lineEvidence.some(({ status }) => status === 'PENDING'))
    await sleep(4 * POLL_MS);
  const session = await read(JUDGEMENT);
  await product.graphql(CANCEL, { input: { sessionId: id, status: 'CANCELLED' } });
  return session;
}

export function writeFiles(folder: string, files: Files): void {
  for (const [name, text] of Object.entries(files)) {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    if (text === null) rmSync(file);
    else writeFileSync(file, text);
  }
}

/** What stands in its way, apart from the approval that every change needs. */
export function objections({ blockers, flags }: Judgement): string[] {
  const others = blockers.filter(({ code }) => code !== 'NOT_APPROVED' && code !== 'FLAGGED');
  return [...new Set([...others, ...flags].map(({ code }) => code))];
}
