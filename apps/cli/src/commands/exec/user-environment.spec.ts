import { userEnvironment } from './user-environment';

it("gives the user's command their own environment, without the token, git's locations or what npm added", () => {
  const own = {
    HOME: '/home/user',
    EDITOR: 'nano',
    NODE_OPTIONS: '--no-warnings',
    COUNTERSIGN_HOME: '/data',
  };
  const environment = userEnvironment({
    ...own,
    PATH: '/downloaded/node/bin:/usr/bin',
    COUNTERSIGN_USER_PATH: '/clone/node_modules/.bin:/usr/bin',
    COUNTERSIGN_TOKEN: 'secret',
    COUNTERSIGN_DATABASE_URL: 'postgres://secret',
    GIT_DIR: '/elsewhere/.git',
    INIT_CWD: '/elsewhere',
    npm_package_name: 'countersign',
  });
  expect(environment).toEqual({ ...own, PATH: '/usr/bin' });
});
