/** Tests that need large third-party programs, which they install on first use. */
module.exports = {
  ...require('./jest.config.js'),
  displayName: 'agents-e2e',
  roots: ['<rootDir>/src/agents'],
  testPathIgnorePatterns: [],
  maxWorkers: 2,
  testTimeout: 600_000,
};
