export type * from './agent';
export type * from './tool-call';
export type * from './transcript';
export * from './tools';
export { CommandAgent } from './command/command-agent';
