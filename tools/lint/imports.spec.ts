import { createFixture } from '../testing/fixture';

const SERVER = 'apps/server/src';
const WEB = 'apps/web/src/app';

const loads = (...files: string[]) => files.map((file) => `export * from '${file}';`).join('\n');
const typeOf = (file: string) => `import type { T } from '${file}'; export type U = T;`;

const FILES = {
  [`${SERVER}/main.ts`]: loads('./work/runs/run'),
  [`${SERVER}/platform/log.ts`]: '',
  [`${SERVER}/platform/upward.ts`]: loads('../main'),
  [`${SERVER}/base/sessions/session.ts`]: loads('../../platform/log'),
  [`${SERVER}/change/gate/typed.ts`]: typeOf('../../work/runs/run'),
  [`${SERVER}/work/runs/run.ts`]: loads('../../base/sessions/session'),

  [`${WEB}/routes.ts`]: loads('./pages/inbox/page'),
  [`${WEB}/data/client.ts`]: '',
  [`${WEB}/data/upward.ts`]: loads('../ui/icon'),
  [`${WEB}/ui/icon.ts`]: '',
  [`${WEB}/widgets/diff/view.ts`]: loads('../plan/model', '../../ui/icon'),
  [`${WEB}/widgets/diff/model.ts`]: '',
  [`${WEB}/widgets/plan/parts/view.ts`]: loads('../../diff/model'),
  [`${WEB}/widgets/plan/model.ts`]: '',
  [`${WEB}/pages/inbox/page.ts`]: loads('./row/row', '../../widgets/diff/view', '../../data/client'),
  [`${WEB}/pages/inbox/facade.ts`]: '',
  [`${WEB}/pages/inbox/row/row.ts`]: loads('../facade'),
  [`${WEB}/pages/inbox-zero/page.ts`]: loads('../inbox/facade'),

  'libs/core/src/hen.ts': loads('./egg'),
  'libs/core/src/egg.ts': loads('./hen'),
  'libs/core/src/whole.ts': loads('./part'),
  'libs/core/src/part.ts': typeOf('./whole'),
  'libs/core/src/early.ts': "export const load = () => import('./late');",
  'libs/core/src/late.ts': loads('./early'),
};

it('reports each import that breaks an order or closes a cycle, and no other', async () => {
  const fixture = createFixture(['.dependency-cruiser.js', 'tsconfig.base.json'], FILES);
  try {
    const cruise = ['node_modules/.bin/depcruise', '--output-type', 'json', 'apps', 'libs'];
    const { violations } = JSON.parse((await fixture.node(...cruise)).stdout).summary;
    expect(violations.map(({ rule, from }) => `${rule.severity} ${rule.name} ${from}`).sort()).toEqual([
      'error file-cycle libs/core/src/egg.ts',
      `error folder-cycle ${WEB}/widgets/diff`,
      `error folder-cycle ${WEB}/widgets/plan`,
      `error layer-order ${WEB}/data/upward.ts`,
      `error page-imports-page ${WEB}/pages/inbox-zero/page.ts`,
      `error wing-order ${SERVER}/change/gate/typed.ts`,
      `error wing-order ${SERVER}/platform/upward.ts`,
    ]);
  } finally {
    fixture.remove();
  }
});
