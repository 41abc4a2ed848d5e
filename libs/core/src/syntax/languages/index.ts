import { GO } from './go';
import { JAVA } from './java';
import { JAVASCRIPT } from './javascript';
import type { Language } from './language';
import { PYTHON } from './python';
import { RUST } from './rust';

const LANGUAGES = [JAVASCRIPT, PYTHON, GO, RUST, JAVA];

export function languageOf(path: string): Language | undefined {
  return LANGUAGES.find(({ files }) => files.test(path));
}
