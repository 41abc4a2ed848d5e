import { z } from 'zod';
import { countField, sizeField } from '../fields';

export const limitsSchema = z.object({
  requestBytes: sizeField.prefault('64MB').describe('The body of a request.'),
  changesPerBatch: countField.default(10_000).describe('Changes in one batch.'),
  stepsPerPlan: countField.default(1000).describe('Steps in one plan.'),
  queryDepth: countField.default(15).describe('The depth of a GraphQL query.'),
  queryCost: countField
    .default(5000)
    .describe('The cost of a GraphQL query: 1 for a field, and 100 for each further alias of one.'),
  pageSize: countField.default(200).describe('Items in one page.'),
  memoryBytes: sizeField.prefault('16kB').describe('The text of one memory.'),
  outputBytes: sizeField.prefault('10MB').describe('The output kept of one command: its head and its tail.'),
  newFileBytes: sizeField.prefault('100MB').describe('A new file in a checkpoint.'),
});

export type Limits = z.output<typeof limitsSchema>;
