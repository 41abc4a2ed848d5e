module.exports = { ...require('../../jest.preset'), displayName: 'web' };
