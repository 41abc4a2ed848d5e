import { delimiter } from 'node:path';

/** Nobody is at the keyboard, so whatever would wait for a person must return or fail instead. */
const UNATTENDED = {
  CI: 'true',
  EDITOR: 'true',
  VISUAL: 'true',
  GIT_EDITOR: 'true',
  GIT_SEQUENCE_EDITOR: 'true',
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
};

/** These would point a command's git at another repository than the one it runs in. */
const GIT_LOCATIONS = [
  'GIT_ALTERNATE_OBJECT_DIRECTORIES',
  'GIT_COMMON_DIR',
  'GIT_CONFIG',
  'GIT_DIR',
  'GIT_GRAFT_FILE',
  'GIT_IMPLICIT_WORK_TREE',
  'GIT_INDEX_FILE',
  'GIT_NAMESPACE',
  'GIT_OBJECT_DIRECTORY',
  'GIT_PREFIX',
  'GIT_SHALLOW_FILE',
  'GIT_WORK_TREE',
];

/** These describe how and where Countersign itself was started. */
const LAUNCH_VARIABLES = ['INIT_CWD', 'NODE', 'NODE_OPTIONS', 'OLDPWD', 'PWD'];
const OWN_PREFIX = /^(COUNTERSIGN_|npm_)/;
const NPM_PATH_ENTRY = /[\\/](node_modules[\\/]\.bin|node-gyp-bin)[\\/]?$/;

/** How this machine reaches its registry is the user's setting, and `npm ci` fails without it. */
const NPM_NETWORK_SETTING =
  /^npm_config_(registry|proxy|https_proxy|noproxy|cafile|strict_ssl|cache|userconfig|@.+|\/\/.+)$/;

/** The environment of a project's command: the user's own, less what belongs to Countersign. `extra` wins. */
export function commandEnvironment(
  extra: Readonly<Record<string, string>> = {},
  hiddenVariables: readonly string[] = [],
  inherited: NodeJS.ProcessEnv = process.env,
): Record<string, string> {
  const hidden = new Set([...GIT_LOCATIONS, ...LAUNCH_VARIABLES, ...hiddenVariables]);
  const environment: Record<string, string> = {};
  for (const [name, value] of Object.entries(inherited)) {
    const isOurs = OWN_PREFIX.test(name) && !NPM_NETWORK_SETTING.test(name);
    if (value !== undefined && !isOurs && !hidden.has(name)) environment[name] = value;
  }
  const path = inherited['COUNTERSIGN_USER_PATH'] ?? inherited['PATH'];
  // Under `npm start`, even the PATH that the launcher saved leads into Countersign's own node_modules.
  if (path !== undefined) environment['PATH'] = withoutNpmEntries(path);
  return { ...environment, ...UNATTENDED, ...extra };
}

function withoutNpmEntries(path: string): string {
  return path
    .split(delimiter)
    .filter((entry) => !NPM_PATH_ENTRY.test(entry))
    .join(delimiter);
}
