import { titleOf } from '../sessions';
import { ANSWERS_WITH_COMMENT, holdOptions, type Hold } from './holds';

interface HoldQuestion {
  topic: 'chunk';
  subject: string;
  text: string;
  details: string | null;
  options: string[];
  freeText: true;
  needsComment: string[];
}

/** What a person is asked about a chunk that is on hold. */
export function holdQuestion(
  packageTitle: string,
  key: string,
  hold: Hold,
  hasOpenSession: boolean,
): HoldQuestion {
  const options = holdOptions(hold, hasOpenSession);
  return {
    topic: 'chunk',
    subject: key,
    text: `The chunk ${key} of “${titleOf(packageTitle)}” waits for you. ${hold.summary}`,
    details: hold.details,
    options: [...options],
    freeText: true,
    needsComment: options.filter((option) => ANSWERS_WITH_COMMENT.includes(option)),
  };
}
