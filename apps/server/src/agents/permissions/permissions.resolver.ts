import { Args, ID, Mutation, Query, Resolver } from '@nestjs/graphql';
import { Input } from '../../platform/graphql/schema-kit';
import { GrantsService } from './grants.service';
import { RevokePermissionInput, StoredPermissionModel } from './permission.model';

@Resolver(() => StoredPermissionModel)
export class PermissionsResolver {
  constructor(private readonly grants: GrantsService) {}

  @Query(() => [StoredPermissionModel], {
    description: 'The answers of "always", in one project or in all, oldest first.',
  })
  storedPermissions(
    @Args('projectId', { type: () => ID, nullable: true }) projectId?: string | null,
  ): Promise<StoredPermissionModel[]> {
    return this.grants.list(projectId);
  }

  @Mutation(() => StoredPermissionModel, {
    description: 'Takes back an "always", so that it is asked again.',
  })
  revokePermission(@Input() input: RevokePermissionInput): Promise<StoredPermissionModel> {
    return this.grants.revoke(input.permissionId);
  }
}
