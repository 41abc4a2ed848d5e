/** Most of a question is these. They match nearly every memory and say nothing of any. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about also am an and any are aren as at be been being but by can could couldn did didn do does doesn doing
   don for from had has have he her here him his how i if in into is isn it its just ll me my not of on or our
   please re s shall she should shouldn so some such t than that the their them then there these they this those
   to too us ve very was wasn we were what when where which while who whom whose why will with would wouldn you
   your`.split(/\s+/),
);
