export type * from './live';
export type * from './schema.generated';
export type * from './typed-document';
