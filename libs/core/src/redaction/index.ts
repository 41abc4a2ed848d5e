export { secretsInEnvironment, secretsInSettings } from './environment';
export { findSecrets, type SecretFinding } from './find-secrets';
export { KnownValues } from './known-values';
export { secretsInPlainText } from './plain-text';
export type { RedactionStream } from './redaction-stream';
export { Redactor } from './redactor';
export { REDACTION_MASK } from './spans';
