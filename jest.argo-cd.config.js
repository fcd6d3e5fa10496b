/** The end-to-end tests in which Argo CD runs. scripts/test-argo-cd.mjs gives them a network namespace. */
module.exports = {
  ...require('./jest.e2e.config'),
  roots: ['<rootDir>/test/e2e/argo-cd'],
  testPathIgnorePatterns: [],
};
