export { openEnvelope, peekEnvelope, sealEnvelope } from './envelope';
export { keptSigningKey, ownPublicKey, parsePublicKeys, signingKey } from './keys';
export { ReceiptNotes } from './receipt-notes';
