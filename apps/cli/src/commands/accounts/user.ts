import { CountersignError, PERSON_ROLE_WORDS, PERSON_ROLES } from '@countersign/core';
import {
  argument,
  choiceOption,
  connect,
  defineCommand,
  defineGroup,
  localTime,
  nextPageHint,
  type Outcome,
  type Output,
  pageOptions,
  table,
  words,
} from '../../kit';
import {
  ChangePasswordDocument,
  DisablePersonDocument,
  EnablePersonDocument,
  type InvitationDetailFragment,
  InvitePersonDocument,
  MeDocument,
  PeopleDocument,
  PersonTimelineDocument,
  ResetPasswordDocument,
  SetPersonRoleDocument,
} from './accounts.generated';
import { readPasswords } from './read-passwords';

const nameArgument = argument('name', 'the name that they sign in with');

export const whoamiCommand = defineCommand({
  name: 'whoami',
  summary: 'Tell whom your token acts as',
  examples: ['whoami'],
  parameters: {},
  async run(_, output) {
    const client = await connect(output);
    const { me } = await client.request(MeDocument, {});
    return { value: me, lines: [`${me.name}, ${PERSON_ROLE_WORDS[me.role]} at ${client.url}`] };
  },
});

const list = defineCommand({
  name: 'list',
  summary: 'List the people with an account',
  examples: ['user list'],
  parameters: {},
  async run(_, output) {
    const { people } = await (await connect(output)).request(PeopleDocument, {});
    const rows = people.map(({ name, role, status }) => [name, words(role), words(status)]);
    return {
      value: people,
      lines:
        rows.length > 0
          ? table(['name', 'role', 'status'], rows)
          : ['No one, and alone you need no account. To add someone: countersign user invite NAME'],
    };
  },
});

const invite = defineCommand({
  name: 'invite',
  summary: 'Make an account, and print the link that sets its password',
  details: 'The name cannot be changed later, because the journal uses it.',
  examples: ['user invite reviewer@example.com', 'user invite lead --role admin'],
  parameters: {
    name: nameArgument,
    role: choiceOption('--role <role>', 'what they may do (default: approver)', PERSON_ROLES),
  },
  async run({ name, role = 'APPROVER' }, output) {
    const client = await connect(output);
    return handOver(
      output,
      (await client.request(InvitePersonDocument, { input: { name, role } })).invitePerson,
    );
  },
});

const reset = defineCommand({
  name: 'reset',
  summary: "Print a new link that sets someone's password",
  details: 'Their present password works until the link is used.',
  examples: ['user reset lead'],
  parameters: { name: nameArgument },
  async run(input, output) {
    const client = await connect(output);
    return handOver(output, (await client.request(ResetPasswordDocument, { input })).resetPassword);
  },
});

const setRole = defineCommand({
  name: 'role',
  summary: "Change someone's role",
  examples: ['user role lead viewer'],
  parameters: { name: nameArgument, typed: argument('role', 'viewer, approver or admin') },
  async run({ name, typed }, output) {
    const role = PERSON_ROLES.find((one) => one === typed.trim().toUpperCase());
    if (!role) throw new CountersignError('BAD_INPUT', 'That is no role. Choose viewer, approver or admin.');
    const client = await connect(output);
    const { setPersonRole: person } = await client.request(SetPersonRoleDocument, { input: { name, role } });
    return { value: person, lines: [`${person.name} is ${PERSON_ROLE_WORDS[person.role]} now.`] };
  },
});

const disable = defineCommand({
  name: 'disable',
  summary: 'Sign someone out everywhere, end their tokens, and keep them out',
  examples: ['user disable lead'],
  parameters: { name: nameArgument },
  async run(input, output) {
    const { disablePerson: person } = await (await connect(output)).request(DisablePersonDocument, { input });
    return { value: person, lines: [`Disabled ${person.name}, and ended their tokens and sign-ins.`] };
  },
});

const enable = defineCommand({
  name: 'enable',
  summary: 'Let someone who was disabled sign in again',
  examples: ['user enable lead'],
  parameters: { name: nameArgument },
  async run(input, output) {
    const { enablePerson: person } = await (await connect(output)).request(EnablePersonDocument, { input });
    const next =
      person.status === 'INVITED'
        ? `They need a new link: countersign user reset ${person.name}`
        : 'Their password works again.';
    return { value: person, lines: [`Enabled ${person.name}. ${next}`] };
  },
});

const log = defineCommand({
  name: 'log',
  summary: "Show the journal of someone's account: sign-ins, roles and tokens",
  examples: ['user log lead'],
  parameters: { name: nameArgument, ...pageOptions },
  async run(variables, output) {
    const { timeline } = (await (await connect(output)).request(PersonTimelineDocument, variables)).person;
    const rows = timeline.nodes.map(({ createdAt, actor, summary }) => [
      localTime(createdAt),
      actor,
      summary,
    ]);
    return {
      value: timeline,
      lines: [...table(['when', 'who', 'what'], rows), ...nextPageHint(timeline.pageInfo)],
    };
  },
});

const password = defineCommand({
  name: 'password',
  summary: 'Change your own password',
  details: 'Without a terminal, it reads the current and the new password from two lines of standard input.',
  examples: ['user password'],
  parameters: {},
  async run(_, output) {
    const client = await connect(output);
    const input = await readPasswords(output);
    const { changePassword } = await client.request(ChangePasswordDocument, { input });
    return { value: changePassword, lines: ['Changed your password, and signed out your browsers.'] };
  },
});

export const userCommands = defineGroup('user', 'Invite people, and manage their accounts', [
  invite,
  list,
  setRole,
  reset,
  disable,
  enable,
  log,
  password,
]);

function handOver(output: Output, invitation: InvitationDetailFragment): Outcome {
  const { person, link, expiresAt } = invitation;
  const until = expiresAt ? `, until ${localTime(expiresAt)}` : '';
  output.tell(`Give this link to ${person.name} alone. It works once${until}.`);
  return { value: invitation, lines: [link] };
}
