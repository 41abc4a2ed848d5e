export type { Forge, PullSource, PullText } from './forge';
export { ForgeServer } from './forge-server';
