// knip runs twice. The second run, with --production, sees only patterns that end in "!", and so finds
// what nothing but tests uses.

/** @type {import('knip').KnipConfig} */
module.exports = ({ production }) => ({
  entry: [
    'apps/{cli,server,web}/src/main.ts!',
    'apps/server/src/thread.ts!',
    'tools/bootstrap/{countersign,run}.js!',
    'tools/build/{main,schema,baselines}.ts!',
    'tools/bench/{main,evidence/main}.ts!',
    // Programs and preloads that are started by their path.
    'apps/cli/demo/agents/*.mjs!',
    'apps/e2e/src/{agents,faults}/testing/run.mjs',
    'apps/e2e/src/browser/testing/scripted-roles.ts',
    'apps/e2e/src/harness/keeper.ts',
    'libs/agents/src/{acp,mcp}/testing/*.mjs',
  ],
  project: [
    '{apps,libs,tools}/**/*.{ts,js,mjs,css}!',
    '!{apps/e2e,tools/lint,**/testing}/**!',
    '!**/{*.spec.ts,jest.config.js}!',
    '!apps/cli/demo/shop/**',
  ],
  jest: { config: ['**/jest*.config.js'] },
  playwright: { config: ['apps/e2e/playwright.config.ts'] },
  compilers: {
    css: (text) =>
      [...text.matchAll(/(?:@import |url\()'([^']+)'/g)].map(([, file]) => `import '${file}';`).join('\n'),
  },
  // Jest's moduleNameMapper makes an entry of each library's index.
  includeEntryExports: true,
  // A file may export one of its own parts for a unit test.
  ignoreExportsUsedInFile: Boolean(production),
  // These are started by their path, or through tools/bootstrap/run.js.
  ignoreDependencies: [
    '@angular/cli',
    '@modelcontextprotocol/server-everything',
    '@modelcontextprotocol/server-filesystem',
    'mocha',
    'prettier',
  ],
  // Tests use the machine's own.
  ignoreBinaries: [
    'bwrap',
    'fish',
    'micromamba',
    'mount',
    'openssl',
    'redis-cli',
    'script',
    'umount',
    'unshare',
  ],
  treatConfigHintsAsErrors: !production,
});
