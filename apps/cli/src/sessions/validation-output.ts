import { CountersignError, plainText } from '@countersign/core';
import { type Client, type Line, paint } from '../kit';
import { ValidationOutputDocument } from './sessions.generated';
import { isUnderWay, type Validation } from './validations';

/** Reads a validation's output as it grows, in whole lines of plain text. */
export class OutputReader {
  private offset = 0;
  private unfinishedLine = '';

  constructor(
    private readonly client: Client,
    private readonly id: string,
  ) {}

  async next(): Promise<{ validation: Validation; lines: string[] }> {
    let text = this.unfinishedLine;
    for (;;) {
      const { validation } = await this.client.request(ValidationOutputDocument, {
        id: this.id,
        offset: this.offset,
      });
      if (!validation) throw new CountersignError('NOT_FOUND', `There is no validation ${this.id}.`);
      text += validation.output.text;
      this.offset = validation.output.nextOffset;
      if (validation.output.hasMore) continue;

      const end = isUnderWay(validation) ? text.lastIndexOf('\n') + 1 : text.length;
      this.unfinishedLine = text.slice(end);
      return {
        validation,
        lines: end === 0 ? [] : plainText(text.slice(0, end)).replace(/\n$/, '').split('\n'),
      };
    }
  }
}

export function quoted(line: string): Line {
  return [paint('dim', '  │ '), line];
}
