export { argumentsSchema } from './arguments-schema';
export type { McpSourceState } from './connection';
export { McpRegistry, type RoutedTool } from './registry';
export { configuredSource, inProcessSource, type McpTransportKind } from './sources';
