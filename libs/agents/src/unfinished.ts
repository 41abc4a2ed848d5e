/** How many such replies in a row fail a turn. */
export const MOST_CUTS = 6;
export const MOST_EMPTY_REPLIES = 3;

export const AFTER_CUT =
  'Your reply was cut off at your limit of output. Go on from its very last character, and repeat nothing.';

export const AFTER_EMPTY_REPLY =
  'Your reply was empty. Go on with the task. If it is done, reply as you were asked to.';
