export { formatDuration, parseDuration } from './duration';
export { distinctName } from './distinct-name';
export { nearest } from './nearest';
export { plainText } from './plain-text';
export { storableJson, storableText } from './storable';
export { listOf, plural, truncate } from './wording';
export { fenced } from './prompt-parts';
export { isRecord } from './map-strings';
export * from './nesting';
