import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import type { AttachmentInput } from '@countersign/api';
import { acceptAttachments, CountersignError, messageOf, requireAttachable } from '@countersign/core';
import { textOption, textsOption } from './parameters';

export const attachOption = textsOption(
  '--attach <file>',
  'an image, a PDF or a text file for the agent; repeatable',
);

export const tuningOptions = {
  model: textOption('--model <name>', "one of the agent's models, or a model of config.yml"),
  effort: textOption('--effort <level>', 'how hard it thinks, such as high'),
};

/** Refuses here what the server would, before anything is started or sent. */
export async function readAttachments(paths: readonly string[]): Promise<AttachmentInput[]> {
  const files = await Promise.all(
    paths.map(async (file) => ({ name: path.basename(file), content: await read(file) })),
  );
  acceptAttachments(files, (text) => text);
  return files.map(({ name, content }) => ({ name, content: content.toString('base64') }));
}

async function read(file: string): Promise<Buffer> {
  const unreadable = (cause: unknown): never => {
    throw new CountersignError('BAD_INPUT', `Cannot read ${file} (${messageOf(cause)}). Check the path.`, {
      cause,
    });
  };
  requireAttachable((await stat(file).catch(unreadable)).size);
  return readFile(file).catch(unreadable);
}
