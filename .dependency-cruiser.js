// Which folders may import which, inside a project. ESLint keeps the order of the projects themselves.

const SERVER = 'apps/server/src';
const WEB = 'apps/web/src/app';

const WINGS = ['platform', 'base', 'change', 'agents', 'record', 'work', 'outside', 'operations'];
const LAYERS = ['data', 'ui', 'widgets', 'pages'];

/** Each folder may import only itself and those before it. That also keeps out a folder that is not listed. */
function inOrder(name, root, folders) {
  return folders.map((folder, index) => {
    const allowed = folders.slice(0, index + 1);
    return {
      name,
      comment: `Within ${root}, ${folder} may import only: ${allowed.join(', ')}. Move the code to where both can reach it.`,
      from: { path: `^${root}/${folder}/` },
      to: { path: `^${root}/`, pathNot: `^${root}/(${allowed.join('|')})/` },
    };
  });
}

const RULES = [
  ...inOrder('wing-order', SERVER, WINGS),
  ...inOrder('layer-order', WEB, LAYERS),
  {
    name: 'page-imports-page',
    comment: 'What two pages share belongs in widgets, ui or data.',
    from: { path: `^${WEB}/pages/([^/]+)/` },
    to: { path: `^${WEB}/pages/`, pathNot: `^${WEB}/pages/$1/` },
  },
  {
    name: 'folder-cycle',
    comment: 'These folders import each other. Move what they share into one of them, or below both.',
    scope: 'folder',
    from: { path: `^${WEB}/[^/]+/` },
    to: { circular: true },
  },
  {
    name: 'file-cycle',
    comment:
      'These files load each other, so one runs before the other is ready. Move what they share into a third.',
    from: {},
    to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only', 'type-import', 'dynamic-import'] } },
  },
];

/** @type {import('dependency-cruiser').IConfiguration} */
module.exports = {
  forbidden: RULES.map((rule) => ({ ...rule, severity: 'error' })),
  options: {
    includeOnly: '^(apps|libs|tools)/',
    exclude: { path: ['\\.(spec|generated)\\.ts$', '/testing/', '^apps/(e2e|cli/demo)/'] },
    // A type ties two folders together as well as a value does.
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.base.json' },
    skipAnalysisNotInRules: true,
  },
};
