export { findPostgres } from './postgres.js';
export { findOnPath, SetupError } from './system.js';
