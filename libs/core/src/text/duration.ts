const UNITS = [
  { symbol: 'd', ms: 86_400_000, spelling: /^(?:d|days?)$/ },
  { symbol: 'h', ms: 3_600_000, spelling: /^(?:h|hrs?|hours?)$/ },
  { symbol: 'm', ms: 60_000, spelling: /^(?:m|mins?|minutes?)$/ },
  { symbol: 's', ms: 1000, spelling: /^(?:s|secs?|seconds?)$/ },
  { symbol: 'ms', ms: 1, spelling: /^(?:ms|milliseconds?)$/ },
];
const PART = /\s*(\d+(?:\.\d+)?)\s*([a-z]+)/gy;

/** Milliseconds in "90s", "1h 30m" or "2 minutes". Nothing for other text: a bare number is ambiguous. */
export function parseDuration(text: string): number | undefined {
  const typed = text.trim().toLowerCase();
  let total = 0;
  let read = 0;
  for (const [part, amount, name = ''] of typed.matchAll(PART)) {
    const unit = UNITS.find(({ spelling }) => spelling.test(name));
    if (!unit) return undefined;
    total += Number(amount) * unit.ms;
    read += part.length;
  }
  return read > 0 && read === typed.length ? Math.round(total) : undefined;
}

/** "250ms", "1.5s", "1h 30m". Keeps the `precision` largest units, and drops what is smaller. */
export function formatDuration(ms: number, precision = 2): string {
  let rest = Math.max(0, Math.round(ms));
  if (precision === 2 && rest >= 1000 && rest < 60_000) return `${Math.floor(rest / 100) / 10}s`;
  const largest = UNITS.findIndex((unit) => unit.ms <= rest);
  if (largest < 0) return '0ms';
  const parts: string[] = [];
  for (const unit of UNITS.slice(largest, largest + precision)) {
    if (rest >= unit.ms) parts.push(`${Math.floor(rest / unit.ms)}${unit.symbol}`);
    rest %= unit.ms;
  }
  return parts.join(' ');
}
