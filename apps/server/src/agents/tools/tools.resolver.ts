import { Args, ID, Query, Resolver } from '@nestjs/graphql';
import { currentActor } from '../../platform/auth/actor';
import { missingRole } from '../../platform/auth/needs';
import { ExternalTools } from './mcp/external-tools';
import { McpSourceModel, ToolModel } from './tool.model';
import { ToolsService } from './tools.service';

@Resolver(() => ToolModel)
export class ToolsResolver {
  constructor(
    private readonly service: ToolsService,
    private readonly mcp: ExternalTools,
  ) {}

  @Query(() => [ToolModel], {
    description: "Every tool that a project's plans can use. It starts the MCP sources.",
  })
  tools(@Args('projectId', { type: () => ID }) projectId: string): Promise<ToolModel[]> {
    return this.service.list({ projectId, access: 'write' });
  }

  @Query(() => [McpSourceModel], { description: 'The MCP sources and their health.' })
  mcpSources(
    @Args('probe', {
      type: () => Boolean,
      defaultValue: false,
      description: 'Start or ask each one first. A viewer starts nothing.',
    })
    probe: boolean,
  ): Promise<McpSourceModel[]> {
    return this.mcp.states(probe && missingRole(currentActor(), 'APPROVER') === null);
  }
}
