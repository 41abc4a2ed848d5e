import { readFileSync, renameSync } from 'node:fs';
import path from 'node:path';
import { stringify } from 'yaml';
import { chunk } from '../../api/testing/packages';
import { mutate, startSession } from '../../api/testing/sessions';
import {
  type Countersign,
  type CountersignOptions,
  createFolder,
  createRepository,
  eventually,
} from '../../harness';
import { type MockModel, toolCall } from '../../harness/mock-model';
import { ROOT } from '../../harness/scratch';
import { BOT_TOKEN, type FakeTelegram } from '../../telegram/testing/fake-telegram';
import { DISCOUNT_CODES, FREE_SHIPPING_SOONER, SHOP_FILES } from './shop-files';

const ROLES = readFileSync(path.join(ROOT, 'apps/e2e/src/browser/testing/scripted-roles.ts'), 'utf8');
const SCRIPTED = ['intake', 'requirements-review', 'chunk-planner', 'developer', 'qa'];

const REGIONS = ['europe-west', 'europe-north', 'america-east', 'america-west', 'asia-south'];

const LONG_PROMPT = `Ship free from 20 euros in every region, and scale the storefront for the orders that this should bring

${REGIONS.map((region) => `In ${region}, the threshold is 50 euros today, and a third of the carts that are abandoned lie between 20 and 50. See https://example.com/reports/abandoned-carts/${region}?period=last-quarter&compare=previous-year`).join('\n\n')}`;

const AGENT_NOTE = `## Discount codes

A code takes its share off **the goods only**, so \`shipping()\` still sees the whole amount.

- Unknown codes take nothing off
- Codes are fixed for now. They belong in the database

| Cart | Code | Total |
| --- | --- | --: |
| 2 × tea | none | 29.90 |
| 2 × tea | \`WELCOME10\` | 27.40 |

\`\`\`js
const due = total([{ price: 1250, quantity: 2 }], 'WELCOME10'); // 2740, of which 490 are for shipping
\`\`\``;

const PLAN = {
  summary: 'Add a formatter for prices, and see that it loads.',
  steps: [
    {
      id: 'write',
      description: 'Add the formatter',
      tool: 'apply_changes',
      input: {
        changes: [
          {
            type: 'CREATE',
            path: 'src/price.js',
            content: 'exports.euros = (cents) => `€${cents / 100}`;\n',
          },
        ],
      },
    },
    {
      id: 'try',
      description: 'Format a price',
      tool: 'shell',
      input: { command: `node -p "require('./src/price').euros(1250)"` },
      dependsOn: ['write'],
    },
  ],
};

const PACKAGE = {
  title: 'Export orders as CSV',
  chunks: [
    chunk('quote', { goal: 'Quote the cells that need it', acceptance: ['`quote(\'a,b\')` gives `"a,b"`'] }),
    chunk('filename', { goal: 'Name the file', dependsOn: ['quote'] }),
    chunk('header', { goal: 'Name the columns', dependsOn: ['filename'] }),
    chunk('row', { goal: 'Turn an order into a row', dependsOn: ['filename'] }),
  ],
};

export function busyShopOptions(model: MockModel, telegram: FakeTelegram): CountersignOptions {
  return {
    env: { ...model.env, TELEGRAM_BOT_TOKEN: BOT_TOKEN },
    settings: {
      models: { mock: model.settings('planner') },
      agents: { script: { command: ['node', 'roles.mts'] } },
      roles: { planner: 'mock', ...Object.fromEntries(SCRIPTED.map((role) => [role, 'script'])) },
      telegram: { allowedUsers: [11], apiRoot: telegram.url },
    },
  };
}

/** A day's work in every state, made through the API. Returns the address of each page about one thing. */
export async function seedBusyShop(countersign: Countersign, model: MockModel) {
  const call = (name: string, input: object) =>
    mutate(countersign, name, `${name[0].toUpperCase()}${name.slice(1)}Input`, input);
  // A project is named after its folder.
  const folder = path.join(createFolder('code'), 'shop');
  renameSync(createRepository({ ...SHOP_FILES, 'roles.mts': ROLES }).path, folder);
  const { id: projectId } = await call('addProject', { path: folder });
  const change = async (prompt: string, files: Record<string, string>) => {
    const session = await startSession(countersign, projectId, prompt);
    for (const [file, content] of Object.entries(files)) session.write(file, content);
    await session.validate();
    return session;
  };

  await call('remember', { projectId, text: 'Prices are whole cents, never floats', domain: 'pricing' });
  await call('remember', { projectId, text: 'Migrations must be reversible' });
  await call('registerDebt', { projectId, text: 'The cart is priced again on every keystroke' });

  const conflicted = await change('Say what the shop sells', {
    'README.md': '# Tea shop\n\nLoose leaf, by the gram.\n',
  });
  const landed = await change('Explain how to run the shop', {
    'README.md': '# Shop\n\nRun `node serve.cjs`.\n',
  });
  await landed.approve();
  await landed.land();
  await conflicted.call('mergeTarget');

  model.queue('planner', [toolCall('read_file', { path: 'src/cart.js' }), JSON.stringify(PLAN)]);
  const run = await call('startRun', { projectId, goal: 'Show prices in euros' });
  const requirement = await call('addRequirement', {
    projectId,
    source: 'Let shop owners get their orders into a spreadsheet',
  });
  const work = await call('importWorkPackage', { projectId, text: stringify(PACKAGE) });
  await mutate(countersign, 'approveWorkPackage', 'WorkPackageInput', { workPackageId: work.id });

  const blocked = await change(LONG_PROMPT, {
    ...FREE_SHIPPING_SOONER,
    ...Object.fromEntries(
      REGIONS.map((region) => [
        `deploy/environments/production/${region}/storefront.values.yml`,
        'replicas: 2\n',
      ]),
    ),
  });
  const ready = await change('Accept discount codes at checkout', DISCOUNT_CODES);
  const sessionId = ready.id;
  await call('addPlanStep', { sessionId, title: 'Take the discount off the goods only' });
  await call('addNote', { sessionId, message: AGENT_NOTE });
  await call('addComment', {
    sessionId,
    path: 'src/discounts.js',
    line: 3,
    body: 'Should codes ignore case?',
  });
  await ready.call('startService', 'ServiceInput', { name: 'storefront' });
  await call('requestAction', { sessionId, name: 'check_links' });
  await call('requestAction', { sessionId, name: 'deploy_staging' });

  await eventually(async () => {
    const { questions } = await countersign.graphql(
      '{ questions(filter: { status: [OPEN] }) { nodes { text details } } }',
    );
    return ['plan 1', 'semicolons', 'hold the date'].every((words) =>
      JSON.stringify(questions).includes(words),
    );
  });

  return {
    session: `/sessions/${ready.id}`,
    'blocked-session': `/sessions/${blocked.id}`,
    'conflict-session': `/sessions/${conflicted.id}/diff`,
    'landed-session': `/sessions/${landed.id}`,
    run: `/runs/${run.id}`,
    requirement: `/requirements/${requirement.id}`,
    package: `/packages/${work.id}`,
    chunk: `/packages/${work.id}/chunks/quote`,
    why: `/projects/${projectId}/why`,
    'why-line': `/projects/${projectId}/why?file=README.md&line=3`,
    explorer: '/explorer',
    'not-found': '/nowhere',
  };
}
