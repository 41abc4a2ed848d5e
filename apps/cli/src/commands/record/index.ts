export { journalCommands } from './journal';
export { receiptCommands } from './receipt';
export { undoCommand } from './undo';
export { verifyCommand } from './verify';
export { whyCommand } from './why';
