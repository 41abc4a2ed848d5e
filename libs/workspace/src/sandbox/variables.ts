import { isAbsolute } from 'node:path';
import { commandEnvironment } from '../commands/environment';
import { userHome } from './paths';
import type { Variables } from './policy';
import { TOOLCHAIN_VARIABLES } from './toolchain-folders';

const CERTIFICATES = [
  ...[
    'SSL_CERT_FILE',
    'SSL_CERT_DIR',
    'NODE_EXTRA_CA_CERTS',
    'REQUESTS_CA_BUNDLE',
    'CURL_CA_BUNDLE',
    'PIP_CERT',
  ],
  ...['GIT_SSL_CAINFO', 'CARGO_HTTP_CAINFO', 'NIX_SSL_CERT_FILE', 'npm_config_cafile', 'NPM_CONFIG_CAFILE'],
];
const PASSED_ON = ['USER', 'LOGNAME', 'NODE_USE_SYSTEM_CA', ...CERTIFICATES, ...TOOLCHAIN_VARIABLES];
const PROXIES = ['http_proxy', 'https_proxy', 'all_proxy', 'no_proxy'].flatMap((name) => [
  name,
  name.toUpperCase(),
]);

/** A shell sets these for itself, so that nobody would want them passed on. */
const OF_THE_SHELL =
  /^(?:PWD|OLDPWD|SHLVL|SHELL|TERM|LANG|LC_.*|TMPDIR|NODE|NODE_OPTIONS|COUNTERSIGN_.*|npm_.*)$/;

/** The same wherever the server was started, apart from where the machine keeps its programs and certificates. */
export function machineVariables(): Variables {
  const language = process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8';
  return { ...commandEnvironment({}, [], {}), LANG: language, ...ofServer(PASSED_ON) };
}

export function certificateFiles(): string[] {
  return Object.values(ofServer(CERTIFICATES))
    .flatMap((value) => value.split(':'))
    .filter((path) => isAbsolute(path));
}

/** For a command that is on the machine's own network. */
export function machineProxyVariables(): Variables {
  return ofServer(PROXIES);
}

/** Every tool's way to be sent through our proxy. */
export function proxyVariables(port: number): Variables {
  const url = `http://127.0.0.1:${port}`;
  const direct = 'localhost,.localhost,127.0.0.1,0.0.0.0,::1';
  const java = ['http', 'https'].map(
    (scheme) => `-D${scheme}.proxyHost=127.0.0.1 -D${scheme}.proxyPort=${port}`,
  );
  // Java would take its home from the account, which a service may not have.
  java.push(`-Duser.home=${userHome()}`);
  return {
    ...{ HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: direct },
    ...{ http_proxy: url, https_proxy: url, no_proxy: direct },
    NODE_USE_ENV_PROXY: '1',
    YARN_HTTPS_PROXY: url,
    GRADLE_OPTS: java.join(' '),
    MAVEN_OPTS: [...java, '-Daether.connector.http.useSystemProperties=true'].join(' '),
  };
}

/** The names of the server's variables that are not among these. */
export function withheldFrom(given: Variables): string[] {
  return Object.keys(process.env).filter((name) => !Object.hasOwn(given, name) && !OF_THE_SHELL.test(name));
}

function ofServer(names: readonly string[]): Variables {
  return Object.fromEntries(names.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])));
}
