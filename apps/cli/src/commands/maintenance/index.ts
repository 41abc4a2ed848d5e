import { backupCommand, restoreCommand } from './backup';
import { cleanCommand, diskCommand } from './disk';
import { jobCommands } from './job';
import { pauseCommand, resumeCommand } from './pause';

export const maintenanceCommands = [
  pauseCommand,
  resumeCommand,
  jobCommands,
  diskCommand,
  cleanCommand,
  backupCommand,
  restoreCommand,
];
