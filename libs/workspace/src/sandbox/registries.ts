import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { commandEnvironment } from '../commands/environment';
import { findProgram } from './find-program';
import { follow } from './mounts';
import { expandHome, userHome } from './paths';
import type { Variables } from './policy';

/** Where each package manager goes unless it is told otherwise. Lockfiles name these too. */
const PUBLIC_REGISTRIES = [
  ...['registry.npmjs.org', 'registry.yarnpkg.com', 'repo.yarnpkg.com', 'nodejs.org', 'jsr.io', 'npm.jsr.io'],
  ...['pypi.org', 'files.pythonhosted.org', 'conda.anaconda.org', 'repo.anaconda.com'],
  ...['proxy.golang.org', 'sum.golang.org', 'index.crates.io', 'static.crates.io'],
  ...['repo.maven.apache.org', 'repo1.maven.org', 'plugins.gradle.org', 'plugins-artifacts.gradle.org'],
  ...['rubygems.org', 'index.rubygems.org', 'api.nuget.org', 'repo.packagist.org'],
];

/** By their paths from HOME, each with the variable that can name another. */
const SETTINGS_FILES: Readonly<Record<string, readonly string[]>> = {
  '.npmrc': ['npm_config_userconfig', 'NPM_CONFIG_USERCONFIG'],
  '.yarnrc': [],
  '.yarnrc.yml': [],
  '.bunfig.toml': [],
  '.config/pip/pip.conf': ['PIP_CONFIG_FILE'],
  '.pip/pip.conf': [],
  '.config/uv/uv.toml': ['UV_CONFIG_FILE'],
  '.condarc': [],
  '.config/go/env': ['GOENV'],
  '.cargo/config.toml': [],
  '.cargo/credentials.toml': [],
  '.m2/settings.xml': [],
  '.gemrc': [],
};
/** Setup may also write a token into one of these itself, as `npm config set` does. */
export const FILES_WITH_CREDENTIALS = [
  ...Object.keys(SETTINGS_FILES),
  '.netrc',
  '.git-credentials',
  '.pypirc',
];

/** A command reads these where they are. */
const SYSTEM_FILES = ['/etc/npmrc', '/etc/pip.conf', '/etc/uv/uv.toml', '/etc/maven/settings.xml'];

const REGISTRY_VARIABLE =
  /^(?:npm_config_(?:registry|strict_ssl|@.+:registry)|YARN_(?:NPM_REGISTRY_SERVER|REGISTRY)|COREPACK_NPM_REGISTRY|PIP_(?:(?:EXTRA_)?INDEX_URL|FIND_LINKS|NO_INDEX|TRUSTED_HOST)|UV_(?:DEFAULT_INDEX|INDEX|(?:EXTRA_)?INDEX_URL|FIND_LINKS|NATIVE_TLS)|GO(?:PROXY|SUMDB|PRIVATE|NOSUMDB|NOPROXY)|CARGO_REGISTRIES_\w+_INDEX)$/i;
const CREDENTIAL_VARIABLE =
  /^(?:npm_config_(?:\/\/.+|_auth\w*)|YARN_NPM_AUTH_\w+|COREPACK_NPM_TOKEN|UV_INDEX_\w+_(?:USERNAME|PASSWORD)|CARGO_REGISTRIES_\w+_TOKEN)$/i;

const CREDENTIAL_LINE =
  /^.*(?:_auth\w*|authToken|authIdent|token|password|secret|\bkey)["']?\s*[=: ]\s*["']?([^\s"']+).*$/gim;
const MAVEN_ACCOUNTS = /<(servers|proxies)>[^]*?<\/\1>/g;
const USER_IN_URL = /(?<=:\/\/)([^\s/@]+)@/g;
/** Inside, these would lead to a folder or a proxy that is out of reach. */
const LOCAL_LINE =
  /^\s*(?:(?:https?[-_]?|no)?proxy|prefix|cache(?:-?dir|-?folder)?|store-dir|GO(?:PATH|CACHE|MODCACHE))\s*[=: ].*$/gim;
const COMMENT = /^\s*[#;].*$|<!--[^]*?-->|xmlns\S*|xsi:schemaLocation="[^"]*"/gm;
const NAMED_PATH =
  /^\s*(?:cafile|cert|cainfo|\w*CaFilePath|ssl_verify|nodedir|find-links)\s*[=: ]\s*["']?(~?\/[^\s"']+)/gim;

/** How the machine's package managers are set up, as one kind of command may know it. */
export interface RegistrySettings {
  readonly hosts: readonly string[];
  /** Their text, by their paths from HOME. */
  readonly files: Variables;
  readonly variables: Variables;
  /** Certificates and folders of packages that they name. */
  readonly readable: readonly string[];
}

const recent = new LRUCache<string, Variables>({ max: 4, ttl: 2000, memoMethod: readSettingsFiles });

export function registrySettings(withCredentials: boolean): RegistrySettings {
  const shown = (text: string): string => (withCredentials ? text : withoutCredentials(text));
  const files = mapValues(recent.memo(userHome()), (text) => shown(text.replace(LOCAL_LINE, '')));
  const references = [
    ...Object.values(files)
      .join('\n')
      .matchAll(/\$\{(\w+)/g),
  ].map(([, name]) => name);
  const isWanted = (name: string): boolean =>
    REGISTRY_VARIABLE.test(name) ||
    (withCredentials && (CREDENTIAL_VARIABLE.test(name) || references.includes(name)));
  const variables = mapValues(variablesWhere(isWanted), shown);
  const text = [...Object.values(files), ...systemFiles().map(textOf), ...Object.values(variables)].join(
    '\n',
  );
  const paths = [...text.matchAll(NAMED_PATH)].map(([, path = '']) => expandHome(path));
  return {
    hosts: [...PUBLIC_REGISTRIES, ...hostsIn(text.replace(COMMENT, '').replace(LOCAL_LINE, ''))],
    files,
    variables,
    readable: [
      ...paths,
      ...Object.values(variables).flatMap((value) => value.match(/(?<=^|\s)\/\S+/g) ?? []),
    ],
  };
}

/** What setup could print of the registries' credentials. */
export function registrySecrets(): string[] {
  const { files, variables } = registrySettings(true);
  const text = [...Object.values(files), ...Object.values(variables)].join('\n');
  return [
    ...[...text.matchAll(CREDENTIAL_LINE), ...text.matchAll(/<password>([^<]+)/g)].map(
      ([, value = '']) => value,
    ),
    ...[...text.matchAll(USER_IN_URL)].map(([, user = '']) => user.replace(/^.*:/, '')),
    ...Object.entries(variables).flatMap(([name, value]) => (REGISTRY_VARIABLE.test(name) ? [] : value)),
  ].filter((secret) => secret.length >= 8 && !secret.startsWith('$'));
}

/** The proxy that npm has been told of, on a machine where no variable names one. */
export function npmProxy(): string | undefined {
  const fromFile = /^\s*(?:https-)?proxy\s*=\s*(http\S+)/m.exec(recent.memo(userHome())['.npmrc'] ?? '')?.[1];
  return process.env['npm_config_https_proxy'] ?? process.env['npm_config_proxy'] ?? fromFile;
}

/** The hosts of the URLs in a text, each with its port. */
export function hostsIn(text: string): string[] {
  const urls = (text.match(/https?:\/\/[^\s"'<>,|]+/g) ?? []).flatMap((url) => URL.parse(url) ?? []);
  return urls.map(
    ({ hostname, port, protocol }) => `${hostname}:${port || (protocol === 'http:' ? 80 : 443)}`,
  );
}

function withoutCredentials(text: string): string {
  return text.replace(MAVEN_ACCOUNTS, '').replace(USER_IN_URL, '').replace(CREDENTIAL_LINE, '');
}

function readSettingsFiles(home: string): Variables {
  const texts = Object.entries(SETTINGS_FILES).map(([name, variables]): [string, string] => {
    const [named] = variables.flatMap((variable) => process.env[variable] ?? []);
    return [name, textOf(named ?? join(home, name))];
  });
  return Object.fromEntries(texts.filter(([, text]) => text !== ''));
}

function systemFiles(): string[] {
  const node = follow(findProgram('node', commandEnvironment()['PATH']) ?? '/')?.real ?? '/';
  return [...SYSTEM_FILES, join(dirname(dirname(node)), 'etc/npmrc')];
}

function textOf(file: string): string {
  try {
    return existsSync(file) ? readFileSync(file, 'utf8') : '';
  } catch {
    // The package manager could not read it either.
    return '';
  }
}

function variablesWhere(isWanted: (name: string) => boolean): Variables {
  return Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value]) => (value && isWanted(name) ? [[name, value]] : [])),
  );
}

function mapValues(texts: Variables, change: (text: string) => string): Variables {
  return Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, change(text)]));
}
