export { packBackup } from './archive';
export { removeUnfinishedBackups, withBackupPlaces } from './under-way';
export { restoreBackup } from './restore';
export { SEALING_KEY_FILE, stageDataFolder } from './stage';
