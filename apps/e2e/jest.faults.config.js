/** The fault test, which mounts small file systems of its own. */
module.exports = {
  ...require('./jest.config.js'),
  displayName: 'faults',
  roots: ['<rootDir>/src/faults'],
  testPathIgnorePatterns: [],
};
