export { type Claim, DataFolder } from './data-folder';
export { endOfLog, replaceFile } from './files';
export { agentThroughProxy, machineProxy, useMachineProxy } from './machine-proxy';
export { probePort } from './ports';
export { OLDEST_POSTGRES } from '@countersign/bootstrap';
export { postgresPrograms, PrivateCluster } from './private-cluster';
export type { ProcessRole, RestoreDatabase, ServerBundle, StartServer } from './server-contract';
export { waitUntil } from './wait-until';
