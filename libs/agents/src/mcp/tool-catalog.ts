import { isRecord, truncate } from '@countersign/core';
import type { Client, RequestOptions } from '@modelcontextprotocol/client';
import { z } from 'zod';
import type { ToolDescription } from '../tool-call';
import { aliasOf } from './aliases';
import { portableSchema } from './portable-schema';

const MOST_PAGES = 50;
const LONGEST_DESCRIPTION = 2000;

const pageSchema = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });
const listedSchema = z.object({
  name: z.string(),
  description: z.string().nullish(),
  inputSchema: z.unknown().default({}),
  annotations: z.object({ readOnlyHint: z.boolean().nullish() }).nullish(),
});

export interface McpTool extends ToolDescription {
  /** What its source calls it. `name` is our alias. */
  originalName: string;
  /** On its source's word. */
  readOnly: boolean;
}

export interface ToolCatalog {
  tools: McpTool[];
  warnings: string[];
}

/** The SDK's own `listTools` refuses the whole list over one malformed tool. */
export async function readCatalog(
  source: string,
  client: Client,
  options: RequestOptions,
): Promise<ToolCatalog> {
  const catalog: ToolCatalog = { tools: [], warnings: [] };
  if (!client.getServerCapabilities()?.tools) return catalog;
  let cursor: string | null | undefined;
  for (let pages = 0; pages < MOST_PAGES; pages++) {
    const page = await client.request(
      { method: 'tools/list', params: cursor ? { cursor } : {} },
      pageSchema,
      options,
    );
    for (const listed of page.tools) add(catalog, source, listed);
    cursor = page.nextCursor;
    if (!cursor) return catalog;
  }
  catalog.warnings.push(`Only the first ${MOST_PAGES} pages of its tools were read.`);
  return catalog;
}

function add({ tools, warnings }: ToolCatalog, source: string, listed: unknown): void {
  const { data } = listedSchema.safeParse(listed);
  if (!data) {
    warnings.push(`A malformed tool was left out: ${truncate(JSON.stringify(listed), 100)}`);
    return;
  }
  const name = aliasOf(source, data.name);
  const inputSchema = portableSchema(data.inputSchema);
  const subject = `The tool "${truncate(data.name, 100)}"`;
  if (tools.some((tool) => tool.name === name))
    warnings.push(`${subject} is listed twice. The first is used.`);
  else if (!inputSchema) warnings.push(`${subject} was left out, because its input is not an object.`);
  else {
    const original = data.inputSchema;
    if (isRecord(original) && ('anyOf' in original || 'oneOf' in original)) {
      warnings.push(`${subject} takes one of several inputs. Models see them merged into one.`);
    }
    const description = truncate(data.description ?? data.name, LONGEST_DESCRIPTION);
    const readOnly = data.annotations?.readOnlyHint ?? false;
    tools.push({ name, originalName: data.name, description, inputSchema, readOnly });
  }
}
