/**
 * Model-labelled, by commit. A flag is noise when what it says is untrue, or when no test, expectation or check
 * was in fact changed, lost or left without proof. One noisy flag makes the commit noisy.
 */
export const LABELS: Partial<Record<string, { isNoise: boolean; why: string }>> = {};
