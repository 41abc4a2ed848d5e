import { Args, Mutation, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { Needs } from '../../platform/auth/needs';
import { PageArgs } from '../../platform/graphql/paging';
import { Input } from '../../platform/graphql/schema-kit';
import { JournalReader } from '../../platform/journal/journal-reader';
import { JournalEntryConnection } from '../../platform/journal/journal.model';
import { PeopleService, personAggregate } from './people.service';
import { versionOfPerson, type PersonEntity } from './person.entity';
import {
  Invitation,
  PersonInput,
  PersonModel,
  PersonRoleInput,
  PersonStatusEnum,
  type PersonStatus,
} from './person.model';

@Resolver(() => PersonModel)
@Needs('ADMIN')
export class PeopleResolver {
  constructor(
    private readonly service: PeopleService,
    private readonly journal: JournalReader,
  ) {}

  @Query(() => [PersonModel], { description: 'Everyone with an account, by name.' })
  people(): Promise<PersonModel[]> {
    return this.service.list();
  }

  @Query(() => PersonModel, { description: 'One person. NOT_FOUND when no one has the name.' })
  person(
    @Args('name', { type: () => String, description: 'Their name, in any letter case.' }) name: string,
  ): Promise<PersonModel> {
    return this.service.get(name);
  }

  @Mutation(() => Invitation, {
    description: 'Makes an account. Countersign sends no mail: pass the link on.',
  })
  invitePerson(@Input() input: PersonRoleInput): Promise<Invitation> {
    return this.service.invite(input);
  }

  @Mutation(() => Invitation, {
    description: 'Makes a new link that sets a person’s password, and ends any earlier one.',
  })
  resetPassword(@Input() input: PersonInput): Promise<Invitation> {
    return this.service.reset(input);
  }

  @Mutation(() => PersonModel, { description: 'Changes another person’s role, from their next request on.' })
  setPersonRole(@Input() input: PersonRoleInput): Promise<PersonModel> {
    return this.service.setRole(input);
  }

  @Mutation(() => PersonModel, { description: 'Ends another person’s tokens, cookies, links and sockets.' })
  disablePerson(@Input() input: PersonInput): Promise<PersonModel> {
    return this.service.disable(input);
  }

  @Mutation(() => PersonModel, { description: 'Lets them sign in again. What has ended stays ended.' })
  enablePerson(@Input() input: PersonInput): Promise<PersonModel> {
    return this.service.enable(input);
  }

  @ResolveField(() => PersonStatusEnum, { description: 'Whether they can sign in.' })
  status(@Parent() { disabledAt, passwordHash }: PersonEntity): PersonStatus {
    if (disabledAt !== null) return 'DISABLED';
    return passwordHash === null ? 'INVITED' : 'ACTIVE';
  }

  @ResolveField(() => String, {
    description: 'Changes with their role, and when they are disabled or enabled.',
  })
  version(@Parent() person: PersonEntity): string {
    return versionOfPerson(person);
  }

  @ResolveField(() => JournalEntryConnection, { description: 'The journal of their account, newest first.' })
  timeline(@Parent() { id }: PersonEntity, @Args() page: PageArgs): Promise<JournalEntryConnection> {
    return this.journal.page(personAggregate(id), page);
  }
}
