export { commandEnvironment } from './environment';
export { findPresets, type PresetStatus } from './find-presets';
export { runCommand, succeeded } from './run-command';
export type { CommandOptions, CommandResult, RunControls } from './run-command';
export { spawnSupervised } from './spawn-supervised';
export type { SpawnOptions, SupervisedProcess } from './spawn-supervised';
export { takeScreenshot } from './take-screenshot';
