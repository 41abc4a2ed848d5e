import { Redactor } from '../../redaction';
import { readReport } from '../read-report';

export function read(text, context = {}, secrets = []) {
  const defaults = { directory: '/checkout', subdirectory: '', files: [], faults: [] };
  return readReport([{ name: 'report.xml', text }], { ...defaults, ...context }, new Redactor(secrets));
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
