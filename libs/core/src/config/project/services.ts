import { z } from 'zod';
import { textField } from '../fields';

const serviceSchema = z.object({
  run: textField.describe('The shell command that starts the service.'),
  ready: textField
    .nullable()
    .default(null)
    .describe('A URL that answers once it is ready. It may hold ${PORT}.'),
});

export const servicesSchema = z
  .record(z.string(), serviceSchema)
  .transform((services) =>
    Object.entries(services).map(([name, { run, ready }]) => ({ name, command: run, ready })),
  );
