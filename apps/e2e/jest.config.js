module.exports = {
  displayName: 'e2e',
  preset: '../../jest.preset.js',
  globalSetup: './src/harness/jest-setup.ts',
  globalTeardown: './src/harness/jest-teardown.ts',
  testPathIgnorePatterns: ['<rootDir>/src/(agents|faults|install)/', '<rootDir>/src/forges/landings'],
  testTimeout: 120_000,
};
