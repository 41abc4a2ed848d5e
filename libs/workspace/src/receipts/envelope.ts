import { createHash, createPublicKey, sign, verify, type KeyObject } from 'node:crypto';
import { asStatement, type ReceiptStatement } from '@countersign/core';
import { z } from 'zod';

const PAYLOAD_TYPE = 'application/vnd.in-toto+json';

const envelopeSchema = z.object({
  payloadType: z.literal(PAYLOAD_TYPE),
  payload: z.string(),
  signatures: z.array(z.object({ sig: z.string() })),
});

/** A DSSE envelope, as one line of JSON. */
export function sealEnvelope(statement: ReceiptStatement, privateKey: KeyObject): string {
  const payload = Buffer.from(JSON.stringify(statement));
  const keyid = createHash('sha256')
    .update(createPublicKey(privateKey).export({ type: 'spki', format: 'der' }))
    .digest('hex');
  const sig = sign(null, signedBytes(payload), privateKey).toString('base64');
  return JSON.stringify({
    payloadType: PAYLOAD_TYPE,
    payload: payload.toString('base64'),
    signatures: [{ keyid, sig }],
  });
}

/** The statement, if one of the keys signed it. */
export function openEnvelope(text: string, trusted: readonly KeyObject[]): ReceiptStatement | null {
  const envelope = envelopeSchema.safeParse(jsonOrNull(text)).data;
  if (!envelope) return null;
  const payload = Buffer.from(envelope.payload, 'base64');
  const isSigned = envelope.signatures.some(({ sig }) =>
    trusted.some((key) => verify(null, signedBytes(payload), key, Buffer.from(sig, 'base64'))),
  );
  return isSigned ? asStatement(jsonOrNull(payload.toString())) : null;
}

/** What an envelope claims, whoever signed it. */
export function peekEnvelope(text: string): ReceiptStatement | null {
  const envelope = envelopeSchema.safeParse(jsonOrNull(text)).data;
  return envelope ? asStatement(jsonOrNull(Buffer.from(envelope.payload, 'base64').toString())) : null;
}

/** DSSE's pre-authentication encoding. */
function signedBytes(payload: Buffer): Buffer {
  return Buffer.concat([
    Buffer.from(`DSSEv1 ${PAYLOAD_TYPE.length} ${PAYLOAD_TYPE} ${payload.length} `),
    payload,
  ]);
}

function jsonOrNull(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
