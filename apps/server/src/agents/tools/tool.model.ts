import type { McpSourceState, McpTransportKind } from '@countersign/agents';
import { Field, ObjectType } from '@nestjs/graphql';
import { graphqlEnum, Json } from '../../platform/graphql/schema-kit';

const McpTransport = graphqlEnum<McpTransportKind>('McpTransport', 'How a source of tools is reached.', {
  STDIO: 'It is a program that Countersign starts.',
  HTTP: 'It has a URL.',
  IN_PROCESS: "It runs inside Countersign's server.",
});

const McpSourceStatus = graphqlEnum<McpSourceState['status']>('McpSourceStatus', 'The health of a source.', {
  IDLE: 'Not connected. It starts when it is needed.',
  READY: 'Connected.',
  FAILED: 'It did not start, and its tools are left out.',
});

@ObjectType('Tool', { description: "What a plan's step or the built-in agent can call." })
export class ToolModel {
  @Field(() => String, { description: 'What steps, models and permission rules call it.' })
  name!: string;

  @Field(() => String, { description: 'What it does, as a model is told.' })
  description!: string;

  @Field(() => Json, { description: 'The JSON Schema of its input.' })
  inputSchema!: unknown;
}

@ObjectType('McpSource', { description: 'An MCP server whose tools Countersign can call.' })
export class McpSourceModel {
  @Field(() => String, { description: 'Its key under mcpServers.' })
  name!: string;

  @Field(() => McpTransport, { description: 'How it is reached.' })
  transport!: McpTransportKind;

  @Field(() => McpSourceStatus, { description: 'Its health.' })
  status!: McpSourceState['status'];

  @Field(() => String, { nullable: true, description: 'Why it failed, and what to do.' })
  error!: string | null;

  @Field(() => [ToolModel], { description: 'Its tools, under their aliases. Empty unless it is READY.' })
  tools!: ToolModel[];

  @Field(() => [String], { description: 'Which of its tools were rewritten or left out, and why.' })
  warnings!: string[];
}
