import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { ROOT } from '../../harness';

const GITHUB_PACKAGE = '@octokit/openapi@24.0.0';
const GITHUB_FILES = ['api.github.com.json', 'ghes-3.19.json'];
const BLANKS = { string: '', integer: 0, number: 0, boolean: false };

export interface Exchange {
  method: string;
  route: string;
  query: string[];
  body: unknown;
  status: number;
  reply: unknown;
}

/** A published OpenAPI or Swagger description, which a fake's requests and replies are held to. */
export class Description {
  constructor(
    private readonly document: any,
    /** GitLab's generator marks nothing as nullable, and describes many a list by its item. */
    private readonly isLoose: boolean,
  ) {}

  /** Throws where the exchange departs from it. Gives the reply, with blanks for the required fields that it lacks. */
  hold({ method, route, query, body, status, reply }: Exchange): unknown {
    const at = `${method} ${route}`;
    const operation = this.document.paths[route]?.[method.toLowerCase()];
    if (!operation) throw new Error(`${at} is not described.`);
    const parameters = (operation.parameters ?? []).map((one) => this.resolve(one));
    for (const name of query)
      if (!parameters.some((one) => one.in === 'query' && one.name === name))
        throw new Error(`${at} takes no ${name}.`);
    const request = jsonOf(operation.requestBody) ?? parameters.find((one) => one.in === 'body')?.schema;
    if (request && body !== undefined) this.conform(request, body, `${at} request`, false);

    if (status >= 300) return reply;
    const response = operation.responses[status];
    if (!response) throw new Error(`${at} never answers ${status}.`);
    const schema = jsonOf(this.resolve(response)) ?? response.schema;
    return schema && typeof reply !== 'string' ? this.conform(schema, reply, `${at} reply`, true) : reply;
  }

  private conform(given: any, value: any, at: string, fills: boolean): unknown {
    const schema = this.resolve(given);
    const refuse = (why: string): never => {
      throw new Error(`${at} ${why}: ${JSON.stringify(value)}`);
    };
    if (value === null && (schema.nullable || this.isLoose)) return null;
    const choices = schema.oneOf ?? schema.anyOf;
    if (choices && !schema.properties) return this.firstFit(choices, value, at, fills);
    if (schema.enum && !schema.enum.includes(value)) refuse('is none of its values');
    if (Array.isArray(value)) {
      if (schema.type !== 'array' && !this.isLoose) refuse('is no list');
      return value.map((item) => this.conform(schema.items ?? schema, item, `${at}[]`, fills));
    }
    if (value === null || typeof value !== 'object') {
      // GitLab's generator calls every field a string whose type its source leaves out.
      const isUntyped = !schema.type || (this.isLoose && schema.type === 'string');
      return isUntyped || typeof value === schema.type.replace('integer', 'number')
        ? value
        : refuse(`is no ${schema.type}`);
    }
    if (!schema.properties) return value;
    const result = {};
    for (const name of schema.required ?? [])
      if (!(name in value))
        result[name] = fills ? this.blank(schema.properties[name]) : refuse(`lacks ${name}`);
    for (const [name, field] of Object.entries(value))
      result[name] = this.conform(
        schema.properties[name] ?? refuse(`has no ${name}`),
        field,
        `${at}.${name}`,
        fills,
      );
    return result;
  }

  private firstFit(choices: any[], value: unknown, at: string, fills: boolean): unknown {
    const errors = [];
    for (const choice of choices) {
      try {
        return this.conform(choice, value, at, fills);
      } catch (error) {
        errors.push(error);
      }
    }
    throw errors.at(-1);
  }

  private blank(given: any = {}): unknown {
    const schema = this.resolve(given);
    if (schema.nullable || (this.isLoose && schema.type !== 'boolean')) return null;
    if (schema.enum) return schema.enum[0];
    if (schema.type === 'array') return [];
    return BLANKS[schema.type] ?? this.conform(schema, {}, 'a blank', true);
  }

  private resolve(schema: any): any {
    if (schema.$ref)
      return this.resolve(
        schema.$ref
          .split('/')
          .slice(1)
          .reduce((part, key) => part[key], this.document),
      );
    if (!schema.allOf) return schema;
    const { allOf, ...own } = schema;
    const parts = allOf.map((part) => this.resolve(part));
    return {
      ...own,
      properties: Object.assign({}, ...parts.map((part) => part.properties)),
      required: parts.flatMap((part) => part.required ?? []),
    };
  }
}

function jsonOf(described: any): unknown {
  return described?.content?.['application/json']?.schema;
}

/** Those of github.com and of Enterprise Server. Their package is 398 MB, so only these two are kept, in .cache. */
export function githubDescriptions(): Description[] {
  const folder = path.join(ROOT, '.cache', GITHUB_PACKAGE.replace(/\W+/g, '-').slice(1));
  if (!existsSync(folder)) {
    mkdirSync(path.dirname(folder), { recursive: true });
    const cwd = mkdtempSync(`${folder}-`);
    try {
      const archive = execFileSync('npm', ['pack', '--silent', GITHUB_PACKAGE], {
        cwd,
        encoding: 'utf8',
      }).trim();
      execFileSync('tar', ['-xzf', archive, ...GITHUB_FILES.map((file) => `package/generated/${file}`)], {
        cwd,
      });
      renameSync(path.join(cwd, 'package/generated'), folder);
    } catch (error) {
      // Another test may have been quicker.
      if (!existsSync(folder) && process.env['CI']) throw error;
    } finally {
      rmSync(cwd, { recursive: true });
    }
  }
  const files = existsSync(folder) ? GITHUB_FILES : [];
  return files.map(
    (file) => new Description(JSON.parse(readFileSync(path.join(folder, file), 'utf8')), false),
  );
}

/** No registry has GitLab's. GITLAB_OPENAPI names a copy of doc/api/openapi/openapi_v2.yaml from its repository. */
export function gitlabDescriptions(): Description[] {
  const file = process.env['GITLAB_OPENAPI'];
  if (!file) return [];
  const text = readFileSync(file, 'utf8');
  return [
    new Description(file.endsWith('.json') ? JSON.parse(text) : parse(text, { uniqueKeys: false }), true),
  ];
}
