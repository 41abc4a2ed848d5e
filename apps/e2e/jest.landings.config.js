/** Many landings on a real Gitea, which take too long for CI. */
module.exports = {
  ...require('./jest.config.js'),
  displayName: 'landings',
  testMatch: ['<rootDir>/src/forges/landings.spec.ts'],
  testPathIgnorePatterns: [],
};
