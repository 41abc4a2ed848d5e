export { openEnvelope, sealEnvelope } from './envelope';
export { keptSigningKey, ownPublicKey, parsePublicKeys, signingKey } from './keys';
export { RECEIPTS_REF, ReceiptNotes } from './receipt-notes';
