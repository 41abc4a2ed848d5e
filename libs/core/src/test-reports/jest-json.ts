import { z } from 'zod';
import { NAME_SEPARATOR, type ParsedTest, type ReportFormat } from './test-report';

const fileSchema = z.object({
  name: z.string(),
  status: z.string().optional(),
  message: z.string().nullish(),
  assertionResults: z.array(
    z.object({
      ancestorTitles: z.array(z.string()),
      title: z.string(),
      status: z.string(),
      duration: z.number().nullish(),
      failureMessages: z.array(z.string()).nullish(),
    }),
  ),
});

/** What `jest --json` writes. So does Vitest, and so does our listener on Mocha. */
export const JEST_JSON: ReportFormat = {
  matches: (text) => text.startsWith('{') && text.includes('"testResults"'),
  parse: (text) =>
    z
      .object({ testResults: z.array(fileSchema) })
      .parse(JSON.parse(text))
      .testResults.flatMap(testsIn),
};

function testsIn({
  name: file,
  status,
  message,
  assertionResults,
}: z.infer<typeof fileSchema>): ParsedTest[] {
  const tests = assertionResults.map((test): ParsedTest => ({
    name: [...test.ancestorTitles, test.title].filter((part) => part !== '').join(NAME_SEPARATOR),
    status: test.status === 'passed' ? 'PASSED' : test.status === 'failed' ? 'FAILED' : 'SKIPPED',
    durationMs: test.duration ?? null,
    message: test.status === 'failed' ? (test.failureMessages ?? []).join('\n') : null,
    failedToLoad: false,
    places: [file],
  }));
  if (status !== 'failed' || tests.some((test) => test.status === 'FAILED')) return tests;
  const failedToLoad = tests.length === 0;
  return [
    ...tests,
    {
      name: file,
      status: 'FAILED',
      durationMs: null,
      message: message ?? null,
      failedToLoad,
      places: [file],
    },
  ];
}
