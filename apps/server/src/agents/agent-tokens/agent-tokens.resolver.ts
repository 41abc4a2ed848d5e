import { Mutation, Resolver } from '@nestjs/graphql';
import { Input } from '../../platform/graphql/schema-kit';
import { AgentTokenModel, CreateAgentTokenInput, RevokeAgentTokenInput } from './agent-token.model';
import { AgentTokensService } from './agent-tokens.service';

@Resolver()
export class AgentTokensResolver {
  constructor(private readonly service: AgentTokensService) {}

  @Mutation(() => AgentTokenModel, {
    description:
      "A token with which an agent can start and work in one project's sessions, and approve nothing.",
  })
  createAgentToken(@Input() input: CreateAgentTokenInput): Promise<AgentTokenModel> {
    return this.service.issueForProject(input);
  }

  @Mutation(() => Boolean, { description: "Ends an agent's token. False when there was no such token." })
  revokeAgentToken(@Input() input: RevokeAgentTokenInput): Promise<boolean> {
    return this.service.revoke(input.token);
  }
}
