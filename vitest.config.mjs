import { defineConfig } from 'vitest/config';

/** These need more than Node: Python and agent frameworks, a browser, an editor. Each has its own npm script. */
const SPECIAL = ['agents', 'browser', 'editor'];

const project = (name, test) => ({ test: { name, testTimeout: 60_000, hookTimeout: 180_000, ...test } });

export default defineConfig({
  test: {
    globalSetup: 'test/support/build.ts',
    projects: [
      project('main', { include: ['test/**/*.test.ts'], exclude: SPECIAL.map((name) => `test/${name}/**`) }),
      ...SPECIAL.map((name) =>
        project(name, {
          include: [`test/${name}/**/*.test.ts`],
          testTimeout: 180_000,
          fileParallelism: false,
          // The editor drops a click or a key that arrives while it redraws. The report marks each retry.
          retry: name === 'editor' ? 1 : 0,
        }),
      ),
    ],
  },
});
