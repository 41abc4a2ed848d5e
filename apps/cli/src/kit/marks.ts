import { paint } from './text';

/** Each has its own shape, so a status never rests on colour alone. */
export const MARKS = {
  good: paint('green', '✓'),
  bad: paint('red', '✗'),
  notable: paint('yellow', '!'),
  waiting: paint('yellow', '○'),
};
