export * from './messages';
export * from './question-texts';
