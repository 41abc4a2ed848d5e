import { defineConfig } from '@playwright/test';
import { findBrowser } from './src/harness/find-browser';

export default defineConfig({
  testDir: 'src/browser',
  testMatch: '**/*.e2e.ts',
  globalSetup: './src/harness/playwright-setup.ts',
  outputDir: '../../test-results',
  reporter: 'list',
  // Prints the time of every file.
  reportSlowTests: { max: 0, threshold: 0 },
  forbidOnly: Boolean(process.env['CI']),
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    launchOptions: { executablePath: findBrowser(), args: ['--disable-gpu', '--disable-quic'] },
    // A spinner drawn without a GPU takes most of a core.
    contextOptions: { reducedMotion: 'reduce' },
    screenshot: 'only-on-failure',
  },
});
