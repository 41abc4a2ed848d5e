export * from './chunk-answers';
export * from './chunk-move';
export * from './chunk-state';
export * from './clock';
export * from './definition';
export * from './done';
export * from './evidence';
export * from './hold-question';
export * from './holds';
export * from './outcomes';
export * from './package-move';
export * from './prompts';
export { keysLeftBehind, wantedChunks } from './queue';
export * from './reports/documents';
export * from './reports/handoff';
export type { CheckOutcome, ChunkProjection, PackageProjection } from './reports/projection';
export {
  chunkSummary,
  packageSummary,
  renderSummary,
  SUMMARY_HEADINGS,
  type WorkSummary,
} from './reports/summary';
export * from './requests';
export * from './statuses';
export * from './stops';
export * from './turn-results';
export type { QaVerdict } from './verdict';
