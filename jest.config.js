/** Unit tests run on the source, with the package's entry points mapped to it. */
module.exports = {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  testPathIgnorePatterns: ['/test/e2e/'],
  transform: { '\\.ts$': 'ts-jest' },
  moduleNameMapper: {
    '^keelson$': '<rootDir>/lib',
    '^keelson/stacks$': '<rootDir>/stacks',
    '^keelson/imports/(.*)$': '<rootDir>/imports/$1',
    '^keelson/(extend|gitops|terraform)$': '<rootDir>/lib/$1',
  },
  // On two cores, Jest would use one worker.
  maxWorkers: 2,
  testTimeout: 60_000,
};
