import { z } from 'zod';
import { countField, sizeField, textField, variableNameField } from '../fields';

const HOST = /^(?:(?:\*\.)?[a-z\d_-]+(?:\.[a-z\d_-]+)*|\[[\da-f:.]+\])(?::(\d{1,5}))?$/;
const LOOPBACK_ALONE = /^(?:localhost|127\.0\.0\.1|\[::1\])$/;

/** A name, an address or `*.example.com`, with a port unless 80 and 443 are meant. */
export const reachableHostField = textField
  .toLowerCase()
  .refine(
    (host) => HOST.test(host) && Number(HOST.exec(host)?.[1] ?? 80) < 2 ** 16,
    'must be a host with no scheme or path, such as api.example.com, "*.example.com" or "localhost:5432".',
  )
  .refine((host) => !LOOPBACK_ALONE.test(host), 'needs a port, such as "localhost:5432".');

export const networkSchema = z.union([
  z.enum(['allow', 'deny']),
  z.object({
    allow: z.array(reachableHostField).default([]).describe('Hosts besides the package registries.'),
  }),
]);

const valueField = z.string().refine((value) => !value.includes('\0'), 'holds a NUL character. Remove it.');

const passedOnSchema = z.object({
  from: variableNameField
    .refine(
      (name) => !name.startsWith('COUNTERSIGN_'),
      "is one of Countersign's own variables, which no command gets.",
    )
    .describe("The server's variable that holds the value. An admin grants it."),
  only: z.enum(['setup']).optional().describe('Keeps it from everything but setup.'),
});

export const environmentSchema = z.record(variableNameField, z.union([valueField, passedOnSchema]));

export const commandLimitsSchema = z.object({
  memory: sizeField.optional().describe("Of all its processes. Default: three quarters of the machine's."),
  processes: countField.optional().describe('How many it may have at once. Default: 4096.'),
  temporary: sizeField.optional().describe("Of /tmp, and of /dev/shm. Default: half the machine's memory."),
});
