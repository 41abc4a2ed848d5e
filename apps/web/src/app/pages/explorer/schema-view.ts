import {
  getNamedType,
  type GraphQLArgument,
  type GraphQLField,
  type GraphQLInputField,
  type GraphQLNamedType,
  type GraphQLSchema,
  isEnumType,
  isUnionType,
} from 'graphql';
import { matchesWords } from '../../ui/matches-words';

const MAX_RESULTS = 60;

/** A type, a field, an argument or a value of an enum. */
interface MemberView {
  name: string;
  description: string;
  /** As the schema writes it, such as `[Session!]!`, and the name within. */
  type?: { text: string; name: string };
  arguments: MemberView[];
}

export interface DocsView {
  heading: string;
  description: string;
  members: MemberView[];
}

export function toTypeDocs(schema: GraphQLSchema, name: string): DocsView {
  const type = schema.getType(name);
  if (!type) return { heading: name, description: 'The schema has no such type.', members: [] };
  return {
    heading: name,
    description: type.description ?? '',
    members: membersOf(type).sort((a, b) => a.name.localeCompare(b.name)),
  };
}

/** Queries and mutations come first, and matches by name before those by description. */
export function searchSchema(schema: GraphQLSchema, words: string): DocsView {
  const isRoot = ({ name }: GraphQLNamedType): number => Number(name === 'Query' || name === 'Mutation');
  const all = Object.values(schema.getTypeMap())
    .filter(({ name }) => !name.startsWith('__'))
    .sort((a, b) => isRoot(b) - isRoot(a))
    .flatMap((type) => [
      toTypeMember(type),
      ...membersOf(type).map((member) => ({ ...member, name: `${type.name}.${member.name}` })),
    ]);
  const nameOf = ({ name, type }: MemberView): string => name || (type?.name ?? '');
  const found = new Set([
    ...all.filter((member) => matchesWords(nameOf(member), words)),
    ...all.filter((member) => matchesWords(`${nameOf(member)} ${member.description}`, words)),
  ]);
  return {
    heading: found.size === 0 ? 'Nothing matches' : `${found.size} found`,
    description:
      found.size > MAX_RESULTS ? `These are the first ${MAX_RESULTS}. Add a word to see others.` : '',
    members: [...found].slice(0, MAX_RESULTS),
  };
}

function membersOf(type: GraphQLNamedType): MemberView[] {
  if (isUnionType(type)) return type.getTypes().map(toTypeMember);
  if (isEnumType(type))
    return type
      .getValues()
      .map(({ name, description }) => ({ name, description: description ?? '', arguments: [] }));
  return 'getFields' in type ? Object.values<Field>(type.getFields()).map(toFieldMember) : [];
}

type Field = GraphQLField<unknown, unknown> | GraphQLInputField | GraphQLArgument;

function toFieldMember(field: Field): MemberView {
  const fallback = 'defaultValue' in field && field.defaultValue !== undefined ? field.defaultValue : null;
  return {
    name: field.name,
    description: [field.description, fallback !== null && `Default: \`${JSON.stringify(fallback)}\`.`]
      .filter(Boolean)
      .join(' '),
    type: { text: String(field.type), name: getNamedType(field.type).name },
    arguments: 'args' in field ? field.args.map(toFieldMember) : [],
  };
}

function toTypeMember({ name, description }: GraphQLNamedType): MemberView {
  return { name: '', description: description ?? '', type: { text: name, name }, arguments: [] };
}
