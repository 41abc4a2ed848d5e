/** Tests that install the package as a user does. One of them builds it from nothing. */
module.exports = {
  ...require('./jest.config.js'),
  displayName: 'install',
  roots: ['<rootDir>/src/install'],
  testPathIgnorePatterns: [],
  testTimeout: 900_000,
};
