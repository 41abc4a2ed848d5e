import { secretsInSettings, secretsInEnvironment } from './environment';

it('takes the values of secret-looking variables, and the passwords of URLs', () => {
  const env = {
    GITHUB_TOKEN: 'first-value',
    PGPASSWORD: '$econd-value',
    DATABASE_URL: 'postgres://app:third-value@db/app',
    PWD: '/home/user/project',
    SSH_AUTH_SOCK: '/tmp/agent.1234',
    GIT_AUTHOR_NAME: 'Some Author',
    TOKEN_FILE: 'token-file.txt',
    POSTGRES_PASSWORD: 'postgres',
    API_KEY: 'short',
    UNSET_SECRET: undefined,
  };
  expect(secretsInEnvironment(env)).toEqual(['first-value', '$econd-value', 'third-value']);
});

it('reads quotes, comments, exports and several lines in a .env file', () => {
  const text = [
    '\uFEFFAPI_KEY=first-value # note',
    "export SECRET = 'second # value'",
    'PRIVATE_KEY="third\\nvalue"',
    '# OLD_TOKEN=commented-out',
    'NODE_ENV=development',
  ].join('\r\n');
  expect(secretsInSettings(text)).toEqual(['first-value', 'second # value', 'third\nvalue']);
});

it.each([
  '{ "db": { "user": "shopkeeper", "password": "first-value" } }',
  'db:\n  user: shopkeeper\n  password: first-value # note\n',
  '//registry.example.com/:_authToken=first-value\n',
  '[db]\npassword = "first-value"\n',
])('reads other kinds of settings: %j', (text) => {
  expect(secretsInSettings(text)).toEqual(['first-value']);
});
