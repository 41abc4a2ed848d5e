export { AcpAgent } from './acp-agent';
export { Parking } from './parking';
