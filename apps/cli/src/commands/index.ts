import type { CommandEntry } from '../kit';
import { tokenCommands, userCommands, whoamiCommand } from './accounts';
import { actionCommands } from './action';
import { agentCommands } from './agent';
import { demoCommand } from './demo';
import { doctorCommand } from './doctor';
import { execCommand } from './exec';
import { forgeCommands } from './forge';
import { initCommand } from './init';
import { landCommand } from './land';
import { maintenanceCommands } from './maintenance';
import { mcpCommand } from './mcp';
import { memoryCommands } from './memory';
import { modelCommands } from './model';
import { nextCommand } from './next';
import { openCommand } from './open';
import { chunkCommands, debtCommands, packageCommands, promptCommand } from './package';
import { permissionCommands } from './permission';
import { projectCommands } from './project';
import { questionCommands } from './question';
import { journalCommands, receiptCommands, undoCommand, verifyCommand, whyCommand } from './record';
import { commandsCommand, completionCommand, schemaCommand } from './reference';
import { requirementCommands } from './requirement';
import { runCommand } from './run';
import { sandboxCommands } from './sandbox';
import { serveCommand, stopCommand, workerCommand } from './server';
import { serviceCommands } from './service';
import { sessionCommands } from './session';
import { setupCommand } from './setup';
import { skillCommands } from './skill';
import { statusCommand } from './status';
import { toolCommands } from './tool';

/** Every command, under its heading in the help. A new one needs only a line here. */
export const COMMANDS: Record<string, CommandEntry[]> = {
  Start: [demoCommand, setupCommand],
  Work: [runCommand, execCommand, landCommand, statusCommand, nextCommand, openCommand],
  Autopilot: [requirementCommands, packageCommands, chunkCommands, debtCommands, promptCommand],
  Record: [whyCommand, verifyCommand, undoCommand, receiptCommands, journalCommands],
  Manage: [sessionCommands, questionCommands, memoryCommands, projectCommands],
  'Set up': [
    serveCommand,
    workerCommand,
    stopCommand,
    initCommand,
    agentCommands,
    modelCommands,
    forgeCommands,
    sandboxCommands,
    doctorCommand,
    mcpCommand,
  ],
  Team: [userCommands, tokenCommands, whoamiCommand],
  Maintain: maintenanceCommands,
  Tools: [actionCommands, serviceCommands, toolCommands, skillCommands, permissionCommands],
  Reference: [commandsCommand, completionCommand, schemaCommand],
};
