import { Field, GraphQLISODateTime, InputType, ObjectType } from '@nestjs/graphql';
import { ProjectInput } from '../../base/projects/project.model';

@ObjectType('AgentToken', { description: 'What lets an agent use the MCP server.' })
export class AgentTokenModel {
  @Field(() => String, { description: 'The bearer token. It is shown only this once.' })
  token!: string;

  @Field(() => String, { description: "The MCP server's address." })
  url!: string;

  @Field(() => GraphQLISODateTime, { description: 'When it stops working, unless it is revoked first.' })
  expiresAt!: Date;
}

@InputType({ description: 'An agent that is to work on one project.' })
export class CreateAgentTokenInput extends ProjectInput {
  @Field(() => String, { defaultValue: 'MCP agent', description: 'What the journal calls the agent.' })
  name!: string;
}

@InputType({ description: "Names an agent's token." })
export class RevokeAgentTokenInput {
  @Field(() => String, { description: 'The token itself.' })
  token!: string;
}
