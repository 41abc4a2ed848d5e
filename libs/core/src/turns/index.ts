export { extractJson, withoutThinking, type ExtractedJson } from './extract-json';
export { TURN_TRANSITIONS, type TurnStatus, UNFINISHED_TURN } from './statuses';
