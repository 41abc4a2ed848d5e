import type { ProjectFiles, Toolchain } from './toolchain';

/** Cargo fetches what it needs by itself, so there is no setup. */
export function detectCargo({ names }: ProjectFiles): Toolchain | undefined {
  if (!names.includes('Cargo.toml')) return undefined;
  const locked = names.includes('Cargo.lock') ? ' --locked' : '';
  return { name: 'cargo', setup: null, checks: { test: `cargo test --workspace${locked}` } };
}
