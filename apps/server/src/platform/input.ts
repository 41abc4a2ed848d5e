import { CountersignError } from '@countersign/core';

/** GraphQL checks that a string is there, but not that it says anything. */
export function requireText(value: string, name: string, example: string): string {
  if (value.trim() !== '') return value;
  throw new CountersignError('BAD_INPUT', `The ${name} is empty. ${example}`);
}

export function requireBetween(value: number, name: string, min: number, max: number): number {
  if (value >= min && value <= max) return value;
  throw new CountersignError('BAD_INPUT', `${name} is ${value}. Give a number from ${min} to ${max}.`);
}
