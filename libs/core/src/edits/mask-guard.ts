import { CountersignError } from '../errors';
import { REDACTION_MASK } from '../redaction';
import { toByteText } from './byte-text';

/** An agent reads files redacted. Writing back what it read would replace a real secret with the mask. */
export function assertNoNewMask(before: Uint8Array, after: Uint8Array): void {
  if (toByteText(after).includes(REDACTION_MASK) && !toByteText(before).includes(REDACTION_MASK)) {
    throw new CountersignError(
      'BAD_INPUT',
      `It would write ${REDACTION_MASK} into the file. That mask stands for a secret that was hidden from you. ` +
        'Use search and replace on the text around it, so that the real value stays.',
    );
  }
}
