export { type SandboxState, type SandboxStatus, sandboxStatus } from './probe';
export { Sandbox } from './sandbox';
