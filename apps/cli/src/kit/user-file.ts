import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { CountersignError, decodeUserText, messageOf } from '@countersign/core';

/** `-` is standard input. The text goes to the server as it is, so that a fault is reported with its line. */
export async function readUserFile(file: string): Promise<string> {
  const bytes = await (file === '-' ? buffer(process.stdin) : readFile(file)).catch((cause: unknown) => {
    throw new CountersignError('BAD_INPUT', `Cannot read ${file} (${messageOf(cause)}). Check the path.`, {
      cause,
    });
  });
  return decodeUserText(file === '-' ? 'Standard input' : file, bytes);
}
