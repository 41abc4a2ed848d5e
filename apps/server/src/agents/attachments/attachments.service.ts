import { acceptAttachments, type Attachment, CountersignError, listOf, truncate } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { ProjectSecrets } from '../../base/sessions/project-secrets';
import { Database } from '../../platform/database/database';
import { insertRecord } from '../../platform/database/record.entity';
import { Redaction } from '../../platform/redaction';
import { AttachmentEntity } from './attachment.entity';
import type { AttachmentInput } from './attachment.input';

type Holder = Pick<AttachmentEntity, 'projectId' | 'sessionId' | 'ownerId'>;

/** The files that people give with a goal, a follow-up or a requirement. */
@Injectable()
export class AttachmentsService {
  constructor(
    private readonly database: Database,
    private readonly redaction: Redaction,
    private readonly secrets: ProjectSecrets,
  ) {}

  /** Call it before anything is stored. Text is redacted; an image or a PDF cannot be. */
  async accept(
    projectId: string,
    given: readonly AttachmentInput[] | null | undefined,
  ): Promise<Attachment[]> {
    if (!given?.length) return [];
    const files = given.map((file) => ({ name: file.name, content: bytesOf(file) }));
    return this.secrets.within({ projectId, sessionId: null }, () =>
      Promise.resolve(acceptAttachments(files, (text) => this.redaction.text(text))),
    );
  }

  async keep(holder: Holder, attachments: readonly Attachment[]): Promise<void> {
    for (const { name, mediaType, content } of attachments) {
      const values = { ...holder, name, mediaType, content: Buffer.from(content) };
      await insertRecord(this.database.repository(AttachmentEntity), values);
    }
  }

  count(ownerId: string): Promise<number> {
    return this.database.repository(AttachmentEntity).countBy({ ownerId });
  }

  of(...ownerIds: string[]): Promise<Attachment[]> {
    return this.database
      .repository(AttachmentEntity)
      .find({ where: { ownerId: In(ownerIds) }, order: { position: 'ASC' } });
  }
}

export function attachedLine(files: readonly Attachment[]): string {
  const names = files.map(({ name }) => name);
  return `Attached: ${listOf(names, 10)}.`;
}

/** Node would skip whatever is not base64, and keep the rest. */
function bytesOf({ name, content }: AttachmentInput): Buffer {
  if (!/[^\w+/=\s-]/.test(content)) return Buffer.from(content, 'base64');
  throw new CountersignError(
    'BAD_INPUT',
    `The content of ${truncate(name, 60)} is not base64. Encode its bytes.`,
  );
}
