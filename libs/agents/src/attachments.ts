import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { type Attachment, fenced, textOfAttachment } from '@countersign/core';
import type { TurnRequest } from './agent';

/** A text file as a part of a prompt. Null for any other. */
export function quoted(attachment: Attachment): string | null {
  const text = textOfAttachment(attachment);
  return text === null ? null : `The attached file ${attachment.name}:\n${fenced(text)}`;
}

export function attachmentsSoFar(turn: TurnRequest): Attachment[] {
  return [...turn.earlier, turn].flatMap(({ attachments }) => attachments);
}

export function base64Of({ content }: Attachment): string {
  return Buffer.from(content).toString('base64');
}

/** A conversation's images and PDFs, where a program can read them. They lie outside the checkout, so none lands. */
export class AttachedFiles {
  private constructor(
    private readonly folder: string | null,
    readonly all: readonly Attachment[],
  ) {}

  static async write(all: readonly Attachment[]): Promise<AttachedFiles> {
    const binary = all.filter((attachment) => quoted(attachment) === null);
    const folder = binary.length > 0 ? await mkdtemp(path.join(tmpdir(), 'countersign-attached-')) : null;
    const files = new AttachedFiles(folder, all);
    for (const attachment of binary) await writeFile(files.pathOf(attachment), attachment.content);
    return files;
  }

  /** For the sandbox. */
  get folders(): string[] {
    return this.folder === null ? [] : [this.folder];
  }

  /** The parts of a prompt that give the text of each, or its place. */
  describe(attachments = this.all): string[] {
    return attachments.map((one) => quoted(one) ?? `The attached file ${one.name} is at ${this.pathOf(one)}`);
  }

  async remove(): Promise<void> {
    if (this.folder !== null) await rm(this.folder, { recursive: true, force: true });
  }

  private pathOf(attachment: Attachment): string {
    return path.join(this.folder ?? '', `${this.all.indexOf(attachment) + 1}-${attachment.name}`);
  }
}
