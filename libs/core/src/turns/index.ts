export { extractJson, withoutThinking } from './extract-json';
export { outcomeOfTurn, type TurnOutcome } from './outcome';
export { TURN_TRANSITIONS, type TurnStatus } from './statuses';
export * from './attachments';
