export type * from './agent';
export type * from './tool-call';
export type * from './transcript';
export * from './tools';
export { CommandAgent } from './command/command-agent';
export { tryProgram } from './command/try-program';
export { runLoop } from './loop/run-loop';
export { Model } from './models/model';
export { type ConnectionResult, tryModel } from './models/try-model';
