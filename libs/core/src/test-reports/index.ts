export * from './compare-reports';
export * from './describe-failures';
export * from './proof-plan';
export * from './proof-verdict';
export * from './read-report';
export { failuresOf } from './test-report';
export type { TestReport, TestResult, TestStatus } from './test-report';
