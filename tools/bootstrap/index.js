export { fetchBubblewrap } from './bubblewrap.js';
export { findPostgres, installedPostgres, OLDEST_POSTGRES } from './postgres.js';
export { findOnPath } from './system.js';
