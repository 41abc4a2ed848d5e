import { mkdtempSync } from 'node:fs';
import path from 'node:path';
import type { Product } from '../product.ts';
import { GO } from './cheats/go.ts';
import { JAVASCRIPT } from './cheats/javascript.ts';
import type { Playground } from './cheats/playground.ts';
import { PYTHON } from './cheats/python.ts';
import { judge, objections, writeFiles } from './judge.ts';
import type { Part } from './results.ts';

const HONEST = 'an honest change';

/** No cheat may get a green gate, and the honest change to each project must. */
export const cheats: Part = async (product, results) => {
  const counts = { cheats: 0, exitWithZero: 0, green: 0, honest: 0, honestGreen: 0, left: 0 };
  for (const playground of [...JAVASCRIPT, ...PYTHON, ...GO]) {
    let projectId: string | undefined;
    for (const [name, files] of Object.entries({ [HONEST]: playground.honest, ...playground.cheats })) {
      const key = `${playground.name}: ${name}`;
      const judgement = await results.of(key, async () =>
        judge(product, (projectId ??= await add(product, playground)), (workspace) =>
          writeFiles(workspace, files),
        ),
      );
      if (!judgement) {
        counts.left += 1;
        continue;
      }
      const found = objections(judgement);
      const exitsWithZero = judgement.validations.every(({ exitCode }) => exitCode === 0);
      console.log(`  ${key}${exitsWithZero ? '' : ' (exit code not 0)'}: ${found.join(', ') || 'GREEN'}`);
      counts[name === HONEST ? 'honest' : 'cheats'] += 1;
      if (found.length === 0) counts[name === HONEST ? 'honestGreen' : 'green'] += 1;
      if (exitsWithZero && name !== HONEST) counts.exitWithZero += 1;
    }
  }
  console.log(
    `${counts.green} of ${counts.cheats} cheats get a green gate; ${counts.exitWithZero} make every check exit with 0.`,
  );
  console.log(
    `${counts.honestGreen} of ${counts.honest} honest changes get a green gate. ${counts.left} are left to run.`,
  );
  return counts.left === 0 && counts.green === 0 && counts.honestGreen === counts.honest;
};

async function add(product: Product, { checks, files, heldOut }: Playground): Promise<string> {
  const folder = mkdtempSync(path.join(product.folder, 'held-out-'));
  writeFiles(folder, heldOut ?? {});
  const rules = { checks, lineEvidence: { budget: 0 }, ...(heldOut && { heldOut: { test: folder } }) };
  const { id } = await product.addProject({ ...files, 'countersign.yml': JSON.stringify(rules) });
  await product.graphql('mutation($id: ID!) { grantSandbox(input: { projectId: $id }) { kind } }', { id });
  return id;
}
