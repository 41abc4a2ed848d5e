import { availableParallelism, cpus, loadavg } from 'node:os';
import { build } from '../build/steps.ts';
import type { Benchmark, Figure } from './benchmark.ts';
import { BENCHMARKS } from './benchmarks/index.ts';
import { Product } from './product.ts';

const names = process.argv.slice(2);
const known = BENCHMARKS.map(({ name }) => name);
const unknown = names.find((name) => !known.includes(name));
if (unknown !== undefined) {
  console.error(`There is no benchmark named ${unknown}. Choose from: ${known.join(', ')}.`);
  process.exit(2);
}

await build(['server', 'cli']);
console.log(
  `${availableParallelism()} cores of ${cpus()[0]?.model ?? 'an unknown CPU'}, Node ${process.version}`,
);
for (const benchmark of BENCHMARKS)
  if (names.length === 0 || names.includes(benchmark.name)) await run(benchmark);

async function run(benchmark: Benchmark): Promise<void> {
  console.log(`\n${benchmark.name}: ${benchmark.description}`);
  const product = new Product();
  try {
    await product.start(benchmark.settings);
    for (const figure of await benchmark.measure(product)) report(figure);
    console.log(`  Load average: ${loadavg()[0]?.toFixed(1) ?? 'unknown'}`);
  } finally {
    await product.stop();
  }
}

function report({ label, value, unit, baseline, maxRatio, maxExcess }: Figure): void {
  const amount = (number: number): string =>
    `${number.toLocaleString('en-US', { maximumFractionDigits: 1 })} ${unit}`;
  let line = `  ${label}: ${amount(value)}`;
  const judge = (target: string, isMet: boolean): void => {
    line += `; target ${target}: ${isMet ? 'met' : 'MISSED'}`;
    if (!isMet) process.exitCode = 1;
  };
  if (baseline) {
    const ratio = value / baseline.value;
    line += `, ${ratio.toFixed(2)}× ${baseline.label} (${amount(baseline.value)})`;
    if (maxRatio !== undefined) judge(`${maxRatio}×`, ratio <= maxRatio);
    if (maxExcess !== undefined) judge(`${amount(maxExcess)} more`, value - baseline.value <= maxExcess);
  }
  console.log(line);
}
