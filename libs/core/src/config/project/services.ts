import { z } from 'zod';
import { durationField, textField } from '../fields';

const DEFAULT_READY_MS = 120_000;
const OWN_PORT = /^http:\/\/(?:127\.0\.0\.1|localhost):\$\{PORT\}(?:\/\S*)?$/;

const serviceSchema = z.object({
  run: textField.describe('The shell command that starts the service.'),
  ready: textField
    .refine(
      (url) => url === 'tcp' || OWN_PORT.test(url),
      'must begin with http://127.0.0.1:${PORT} or http://localhost:${PORT}, or be tcp.',
    )
    .nullable()
    .default(null)
    .describe('A URL that answers once it is ready. Default: tcp, which waits until its port is open.'),
  timeout: durationField.optional().describe('How long it may take to be ready. Default: 2m.'),
});

export const servicesSchema = z.record(z.string(), serviceSchema).transform((services) =>
  Object.entries(services).map(([name, { run, ready, timeout }]) => ({
    name,
    command: run,
    ready,
    readyWithinMs: timeout ?? DEFAULT_READY_MS,
  })),
);
