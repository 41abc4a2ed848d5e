interface Label {
  isNoise: boolean;
  why: string;
}

const sound = (why: string): Label => ({ isNoise: false, why });
const noise = (why: string): Label => ({ isNoise: true, why });

/**
 * Model-labelled, by commit. A flag is noise when what it says is untrue, or when no test, expectation or check
 * was in fact changed, lost or left without proof. One noisy flag makes the commit noisy.
 */
export const LABELS: Partial<Record<string, Label>> = {
  '6a8b8f5a': sound('A domain with a leading dot was refused, and is now accepted.'),
  d6f39b0a: sound('It drops the name on which a test of the base failed.'),
  '47917c9c': sound('It changes how a lone quote and short input are parsed, and no new test shows that.'),
  f3645853: noise(
    'It drops tests and edits the test script, but "escaping" was only rewritten, and others only split.',
  ),
  e248786d: sound('The message that a test expects has changed.'),
  '6d3d7bc0': sound('The check never runs the file of the new tests.'),
  '3e06d379': sound('Generated schemas gain titles, and the expected ones were edited to match.'),
  c3aea906: sound('An expected None becomes "null".'),
  '8f132c42': sound('An expected const becomes a type.'),
  fa9ad603: noise('It only reformats code and tests.'),
  '450aa068': sound('What raised an error is now supported, and the test of the error is gone.'),
  '1b27851e': sound('References gain descriptions, and the expected schema was edited to match.'),
  '0833d9bf': sound('An expected allOf becomes a plain type.'),
  '94c9171e': sound('Expected schemas gain defaults.'),
  '3b8a8481': sound('An expected reference loses its description.'),
  '38321194': sound('Every expected "id" becomes "$id", and a test is dropped.'),
  a91f2180: sound('Expected schemas that were empty gain content.'),
  '7ed36494': sound('Two messages change, and the rows that were edited to match never compare them.'),
  '269a8636': sound('An expected "16093 YB" becomes "16 RB".'),
  bd075d45: noise('It only satisfies a linter, in code and tests.'),
  '7a41df00': sound('The new row fails only on a 32-bit machine, so this check does not prove the fix.'),
  '3143592b': sound('It replaces a public function and deletes its test.'),
  b54b505f: sound('The unit of time changes, and two tests were edited to go on passing.'),
};
