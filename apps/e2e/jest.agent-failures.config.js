/** Every preset against a model that fails. The agents' own retries make it take minutes, so CI leaves it out. */
module.exports = { ...require('./jest.agents.config.js'), testMatch: ['**/*.trial.ts'] };
