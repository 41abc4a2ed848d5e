import { randomUUID } from 'node:crypto';
import type { TranscriptEvent } from '@countersign/agents';
import { type RedactionStream, storableText, truncate } from '@countersign/core';
import { Mutex } from 'async-mutex';
import type { Redaction } from '../../platform/redaction';
import type { EntryWrite } from './transcripts.service';

const FLUSH_DELAY_MS = 200;
/** An entry is written whole each time, so a long text goes on in a new one. */
const ENTRY_LENGTH = 32_000;
const WITHHELD = {
  text: 'A call about an encrypted file',
  input: '',
  output: 'It is not shown, since it may quote that file.',
};

interface OpenText {
  entry: EntryWrite & { text: string };
  stream: RedactionStream;
}

function upperCase<Word extends string>(word: Word): Uppercase<Word> {
  return word.toUpperCase() as Uppercase<Word>;
}

/** Redacts an agent's events, gathers them into entries, and saves those a few times a second. */
export class TranscriptWriter {
  private readonly saving = new Mutex();
  private readonly withheld = new Set<string>();
  private pending: EntryWrite[] = [];
  private open: OpenText | null = null;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly redaction: Redaction,
    private readonly save: (entries: readonly EntryWrite[]) => Promise<void>,
    private readonly namesEncryptedFile: (text: string) => Promise<boolean>,
  ) {}

  emit(event: TranscriptEvent): void {
    if (this.open?.entry.kind !== upperCase(event.type)) this.endText();
    if (event.type === 'tool_call') {
      const [text, input, output] = [event.title, event.input, event.output].map((one) => this.clip(one));
      const key = `call ${storableText(event.callId)}`;
      this.queue({ key, kind: 'TOOL_CALL', status: upperCase(event.status), text, input, output });
    } else if (event.type === 'plan') {
      const plan = event.entries.map(({ text, status }) => ({
        text: this.redaction.text(text),
        status: upperCase(status),
      }));
      this.queue({ key: 'plan', kind: 'PLAN', plan });
    } else if (event.type === 'notice') {
      this.queue({ key: randomUUID(), kind: 'NOTICE', text: this.clip(event.text) });
    } else {
      const entry = { key: randomUUID(), kind: upperCase(event.type), text: '' };
      this.open ??= { entry, stream: this.redaction.redactor.stream() };
      this.append(this.open, this.open.stream.write(event.text));
    }
  }

  end(): Promise<void> {
    this.endText();
    return this.flush();
  }

  private clip(text: string | undefined): string | undefined {
    return text && truncate(this.redaction.text(text), ENTRY_LENGTH);
  }

  private endText(): void {
    if (this.open) this.append(this.open, this.open.stream.end());
    this.open = null;
  }

  private append(open: OpenText, text: string): void {
    if (text === '') return;
    if (open.entry.text.length >= ENTRY_LENGTH) open.entry = { ...open.entry, key: randomUUID(), text: '' };
    open.entry.text += text;
    if (this.pending.at(-1)?.key === open.entry.key) this.pending.pop();
    this.queue({ ...open.entry, text: storableText(open.entry.text) });
  }

  private queue(entry: EntryWrite): void {
    this.pending.push(entry);
    // Entries that could not be saved stay pending, and the closing flush reports the failure.
    this.timer ??= setTimeout(() => void this.flush().catch(() => undefined), FLUSH_DELAY_MS);
  }

  private async screened(entries: readonly EntryWrite[]): Promise<EntryWrite[]> {
    for (const { kind, key, text, input } of entries) {
      const said = kind === 'TOOL_CALL' ? `${text ?? ''} ${input ?? ''}`.trim() : '';
      if (said && (await this.namesEncryptedFile(said))) this.withheld.add(key);
    }
    return entries.map((entry) => (this.withheld.has(entry.key) ? { ...entry, ...WITHHELD } : entry));
  }

  private flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    return this.saving.runExclusive(async () => {
      const entries = this.pending.splice(0);
      if (entries.length === 0) return;
      try {
        await this.save(await this.screened(entries));
      } catch (error) {
        this.pending = [...entries, ...this.pending];
        throw error;
      }
    });
  }
}
