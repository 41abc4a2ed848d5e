import { listOf } from '@countersign/core';
import { DataFolder } from '@countersign/workspace';
import { findServer } from '../../kit/find-server';
import { McpSourcesDocument } from '../tool/tool.generated';
import { failed, ok, type Probe, warning } from './probe';

/** The server is asked, because it is its environment in which they must start. */
export const mcpProbe: Probe = async () => {
  const client = await findServer();
  if (!client) {
    const names = Object.keys((await new DataFolder().readSettings()).mcpServers);
    return names.length === 0
      ? ok('None configured.')
      : warning(`Not checked while the server is stopped: ${listOf(names)}. Run countersign tool list.`);
  }
  const { mcpSources } = await client.request(McpSourcesDocument, { probe: true });
  const errors = mcpSources.flatMap(({ error }) => error ?? []);
  if (errors.length > 0) return failed(errors.join(' '));
  const odd = mcpSources.filter(({ warnings }) => warnings.length > 0).map(({ name }) => name);
  if (odd.length > 0)
    return warning(`Some tools of ${listOf(odd)} were rewritten or left out. See countersign tool list.`);
  return ok(listOf(mcpSources.map(({ name }) => name)) || 'None configured.');
};
