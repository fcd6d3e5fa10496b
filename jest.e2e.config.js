module.exports = {
  ...require('./jest.config'),
  roots: ['<rootDir>/test/e2e'],
  testPathIgnorePatterns: ['/test/e2e/argo-cd/'],
  globalSetup: '<rootDir>/test/e2e/support/setup.ts',
  testTimeout: 600_000,
};
