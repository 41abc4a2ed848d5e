import { mapStrings } from '../text/map-strings';
import { RedactionStream } from './redaction-stream';
import { SecretScanner } from './secret-scanner';
import { looksGenerated } from './secret-values';
import { maskSpans, REDACTION_MASK } from './spans';

const SECRET_PROPERTY = /(?:api[_-]?key|secret|token|password)$/i;

/** Masks known values and well-known shapes of secrets, in time linear in the text. */
export class Redactor {
  private readonly scanner: SecretScanner;

  constructor(readonly knownSecrets: readonly string[]) {
    this.scanner = new SecretScanner(knownSecrets);
  }

  withSecrets(more: readonly string[]): Redactor {
    return new Redactor([...this.knownSecrets, ...more]);
  }

  redact(text: string): string {
    return maskSpans(text, this.scanner.scan(text).spans);
  }

  /** A copy with every string redacted, keys included. */
  redactJson<T>(value: T): T {
    return mapStrings(value, (text, key = '') =>
      SECRET_PROPERTY.test(key) && looksGenerated(text) ? REDACTION_MASK : this.redact(text),
    );
  }

  /** Where the values that it was given stand in a text. */
  offsetsOfKnown(text: string): number[] {
    return this.scanner.knownIn(text).map(({ start }) => start);
  }

  stream(): RedactionStream {
    return new RedactionStream(this.scanner);
  }
}
