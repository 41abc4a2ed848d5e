import { commandEnvironment } from './environment';

describe('commandEnvironment', () => {
  it("passes on the user's variables and none of Countersign's", () => {
    const kept = { DATABASE_URL: 'app', npm_config_registry: 'http://127.0.0.1:1/' };
    const ours = {
      COUNTERSIGN_TOKEN: 't',
      MODEL_KEY: 'k',
      GIT_DIR: 'd',
      npm_config_local_prefix: 'p',
      NODE_OPTIONS: 'o',
    };
    expect(commandEnvironment({}, ['MODEL_KEY'], { ...kept, ...ours })).toEqual({
      ...commandEnvironment({}, [], {}),
      ...kept,
    });
  });

  it("uses the user's PATH, without what npm put on it", () => {
    const PATH = '/clone/node_modules/.bin:/npm/lib/node-gyp-bin:/usr/bin';
    expect(commandEnvironment({}, [], { PATH })['PATH']).toBe('/usr/bin');
    expect(commandEnvironment({}, [], { PATH: '/our/node', COUNTERSIGN_USER_PATH: PATH })['PATH']).toBe(
      '/usr/bin',
    );
  });

  it('lets the caller set any variable', () => {
    const extra = { COUNTERSIGN_SESSION: 's', CI: '' };
    expect(commandEnvironment(extra, [], {})).toMatchObject(extra);
  });
});
