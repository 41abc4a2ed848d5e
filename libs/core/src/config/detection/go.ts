import type { ProjectFiles, Toolchain } from './toolchain';

export function detectGo({ names }: ProjectFiles): Toolchain | undefined {
  if (!names.includes('go.mod')) return undefined;
  const setup = names.includes('go.sum') ? 'go mod download' : null;
  return { name: 'go', setup, checks: { vet: 'go vet ./...', test: 'go test ./...' } };
}
