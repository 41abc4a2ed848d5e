export { findPostgres, installedPostgres, OLDEST_POSTGRES } from './postgres.js';
export { findOnPath, SetupError } from './system.js';
