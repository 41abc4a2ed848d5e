export interface LocatedSecret {
  readonly offset: number;
  readonly kind: string;
}

const RULE_PREFIX = '@secretlint/secretlint-rule-';
const LEFT_OUT = [
  // An agent could switch the scan off with a comment.
  'filter-comments',
  // These report every development URL, such as postgres://app:app@db.
  'basicauth',
  'database-connection-string',
  // It reads files, and the keys that it finds are private key blocks.
  'gcp',
  // Our own rule finds these, and reports each block once.
  'privatekey',
].map((name) => RULE_PREFIX + name);

/** Runs secretlint's recommended rules on a text. They are large, so they load on first use. */
export async function lintForSecrets(path: string, content: string): Promise<LocatedSecret[]> {
  const { lintSource } = await import('@secretlint/core');
  const { rules } = await import('@secretlint/secretlint-rule-preset-recommend');
  const { secretLintProfiler } = await import('@secretlint/profiler');
  // Left on, the profiler keeps its marks of every scan for the life of the process.
  secretLintProfiler.setEnabled(false);
  const enabled = rules.filter(({ meta }) => !LEFT_OUT.includes(meta.id));
  const { messages } = await lintSource({
    source: { filePath: path, content, contentType: 'text' },
    options: { maskSecrets: true, config: { rules: enabled.map((rule) => ({ id: rule.meta.id, rule })) } },
  });
  return messages.map(({ range, ruleId }) => ({
    offset: range[0],
    kind: `${ruleId.replace(RULE_PREFIX, '')} credential`,
  }));
}
