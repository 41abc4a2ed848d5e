import { z } from 'zod';

/** Finds missing fields before a person is asked about the call. All else is for the source to judge. */
export function argumentsSchema(schema: Record<string, unknown>): z.ZodType<Record<string, unknown>> {
  const required = z.array(z.string()).catch([]).parse(schema['required']);
  return z.record(z.string(), z.unknown()).superRefine((input, context) => {
    for (const name of required.filter((one) => !Object.hasOwn(input, one))) {
      context.addIssue({ code: 'custom', path: [name], message: 'is missing. Add it.' });
    }
  });
}
