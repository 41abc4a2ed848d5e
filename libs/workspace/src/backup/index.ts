export { packBackup } from './archive';
export { restoreBackup } from './restore';
export { SEALING_KEY_FILE, stageDataFolder } from './stage';
