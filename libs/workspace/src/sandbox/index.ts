export { Neighbours } from './network/neighbours';
export type { AgentFiles, SandboxPolicy } from './policy';
export { type SandboxState, type SandboxStatus, sandboxStatus } from './probe';
export { hostsIn, registrySecrets } from './registries';
export { Sandbox } from './sandbox';
export { expandHome, SCRATCH_FOLDER } from './paths';
export { programFiles } from './toolchain-folders';
