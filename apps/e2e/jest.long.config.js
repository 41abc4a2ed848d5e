const usual = require('./jest.config.js');

const [apart, long] = usual.testPathIgnorePatterns;

/** What `npm test` leaves out for its length, less the landings, which have a script of their own. */
module.exports = {
  ...usual,
  displayName: 'long',
  testPathIgnorePatterns: [apart, `^(?!${long})`, '/forges/landings'],
};
