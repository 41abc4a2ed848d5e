export { extractJson, withoutThinking } from './extract-json';
export { TURN_TRANSITIONS, type TurnStatus } from './statuses';
