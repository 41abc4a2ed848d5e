import { readReport } from '../read-report';

export function read(text, context = {}) {
  const defaults = { directory: '/checkout', subdirectory: '', files: [], redact: (one) => one, faults: [] };
  return readReport([{ name: 'report.xml', text }], { ...defaults, ...context });
}

export function result(name, status = 'PASSED', more = {}) {
  return {
    name,
    status,
    file: null,
    line: null,
    durationMs: null,
    message: null,
    failedToLoad: false,
    ...more,
  };
}

export function report(...tests) {
  return { tests, fault: null };
}
