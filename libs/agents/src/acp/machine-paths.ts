import type { ToolCallUpdate } from '@agentclientprotocol/sdk/unstable';
import type { Sandbox } from '@countersign/workspace';

const PATH_FIELDS = new Set(['path', 'file_path', 'filePath', 'filepath']);

/** A tool call as it reads on the machine, where the checkout has another path than in the sandbox. */
export function withMachinePaths<Call extends Partial<ToolCallUpdate>>(
  call: Call,
  sandbox: Sandbox | undefined,
): Call {
  if (!sandbox) return call;
  const { checkout } = sandbox.policy;
  const moved = <Part>(part: Part): Part => {
    if (typeof part !== 'object' || part === null || Array.isArray(part)) return part;
    const fields = Object.entries(part).flatMap(([key, value]: [string, unknown]) =>
      PATH_FIELDS.has(key) && typeof value === 'string' ? [[key, sandbox.outside(value)] as const] : [],
    );
    return { ...part, ...Object.fromEntries(fields) };
  };
  const { title, locations, content, rawInput } = call;
  return {
    ...call,
    ...(title && { title: title.replaceAll(`${sandbox.inside(checkout)}/`, `${checkout}/`) }),
    ...(locations && { locations: locations.map(moved) }),
    ...(content && { content: content.map(moved) }),
    ...(rawInput !== undefined && { rawInput: moved(rawInput) }),
  };
}
