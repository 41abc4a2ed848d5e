import { range, timed, type Benchmark } from '../benchmark.ts';
import type { Product } from '../product.ts';

const SESSIONS = 12;
const CHECK_MS = 4000;

export const queue: Benchmark = {
  name: 'queue',
  description: `${SESSIONS} approved sessions land at once, with a check of ${CHECK_MS / 1000} s`,
  async measure(product) {
    const project = await product.addProject({
      'countersign.yml': `checks:\n  test: sleep ${CHECK_MS / 1000}\n`,
    });
    const ids = await Promise.all(range(SESSIONS).map((index) => approved(product, project.id, index)));
    const value = await timed(() => landAll(product, ids));
    const baseline = { label: `${SESSIONS - 1} checks in series`, value: (SESSIONS - 1) * CHECK_MS };
    return [{ label: 'First request to last landing', value, unit: 'ms', baseline, maxRatio: 0.4 }];
  },
};

async function approved(product: Product, projectId: string, index: number): Promise<string> {
  const id = await product.startSession(projectId);
  await product.applyChange(id, { type: 'CREATE', path: `${index}.txt`, content: `${index}\n` });
  await product.validate(id);
  const { session } = await product.graphql<{ session: { tree: string } }>(
    'query($id: ID!) { session(id: $id) { tree } }',
    { id },
  );
  await product.graphql('mutation($input: ApproveSessionInput!) { approveSession(input: $input) { id } }', {
    input: { sessionId: id, tree: session.tree },
  });
  return id;
}

async function landAll(product: Product, ids: readonly string[]): Promise<void> {
  const land = 'mutation($id: ID!) { landSession(input: { sessionId: $id }) { id } }';
  await Promise.all(ids.map((id) => product.graphql(land, { id })));
  const { sessions } = await product.until<{ sessions: { nodes: { status: string }[] } }>(
    '{ sessions { nodes { status } } }',
    {},
    (data) => data.sessions.nodes.every(({ status }) => status !== 'LANDING'),
  );
  if (sessions.nodes.some(({ status }) => status !== 'LANDED')) throw new Error('A session did not land.');
}
