import type { LanguageRegistration } from 'shiki/core';

export interface SyntaxToken {
  readonly text: string;
  readonly colour: string | null;
}

export interface Language {
  readonly name: string;
  /** Extensions, or whole names of files that have none. */
  readonly endings: string;
  readonly load: () => Promise<{ default: LanguageRegistration[] }>;
}

const LANGUAGES: readonly Language[] = [
  { name: 'c', endings: 'c h', load: () => import('shiki/langs/c.mjs') },
  { name: 'cpp', endings: 'cc cpp cxx hpp', load: () => import('shiki/langs/cpp.mjs') },
  { name: 'csharp', endings: 'cs', load: () => import('shiki/langs/csharp.mjs') },
  { name: 'css', endings: 'css', load: () => import('shiki/langs/css.mjs') },
  { name: 'docker', endings: 'dockerfile', load: () => import('shiki/langs/docker.mjs') },
  { name: 'go', endings: 'go', load: () => import('shiki/langs/go.mjs') },
  { name: 'graphql', endings: 'graphql gql', load: () => import('shiki/langs/graphql.mjs') },
  { name: 'html', endings: 'html htm', load: () => import('shiki/langs/html.mjs') },
  { name: 'ini', endings: 'ini cfg npmrc editorconfig', load: () => import('shiki/langs/ini.mjs') },
  { name: 'java', endings: 'java', load: () => import('shiki/langs/java.mjs') },
  { name: 'javascript', endings: 'js mjs cjs', load: () => import('shiki/langs/javascript.mjs') },
  { name: 'json', endings: 'json jsonc prettierrc', load: () => import('shiki/langs/json.mjs') },
  { name: 'kotlin', endings: 'kt kts', load: () => import('shiki/langs/kotlin.mjs') },
  { name: 'make', endings: 'makefile mk', load: () => import('shiki/langs/make.mjs') },
  { name: 'markdown', endings: 'md', load: () => import('shiki/langs/markdown.mjs') },
  { name: 'php', endings: 'php', load: () => import('shiki/langs/php.mjs') },
  { name: 'python', endings: 'py pyi', load: () => import('shiki/langs/python.mjs') },
  { name: 'ruby', endings: 'rb gemfile rakefile', load: () => import('shiki/langs/ruby.mjs') },
  { name: 'rust', endings: 'rs', load: () => import('shiki/langs/rust.mjs') },
  { name: 'scss', endings: 'scss', load: () => import('shiki/langs/scss.mjs') },
  { name: 'shellscript', endings: 'sh bash zsh shell', load: () => import('shiki/langs/shellscript.mjs') },
  { name: 'sql', endings: 'sql', load: () => import('shiki/langs/sql.mjs') },
  { name: 'swift', endings: 'swift', load: () => import('shiki/langs/swift.mjs') },
  { name: 'toml', endings: 'toml', load: () => import('shiki/langs/toml.mjs') },
  { name: 'tsx', endings: 'tsx jsx', load: () => import('shiki/langs/tsx.mjs') },
  { name: 'typescript', endings: 'ts mts cts', load: () => import('shiki/langs/typescript.mjs') },
  { name: 'vue', endings: 'vue', load: () => import('shiki/langs/vue.mjs') },
  { name: 'xml', endings: 'xml svg', load: () => import('shiki/langs/xml.mjs') },
  { name: 'yaml', endings: 'yml yaml', load: () => import('shiki/langs/yaml.mjs') },
];

/** By a file's path, or by the name on a fence of Markdown. */
export function languageOf(path: string): Language | undefined {
  const ending = path.toLowerCase().split(/[./]/).at(-1) ?? '';
  return LANGUAGES.find(({ name, endings }) => name === ending || endings.split(' ').includes(ending));
}
