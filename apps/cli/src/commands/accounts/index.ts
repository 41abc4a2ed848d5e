export { tokenCommands } from './token';
export { userCommands, whoamiCommand } from './user';
