import { InputError } from '../cloud/errors.js';

/** Prints a failure and makes the exit status show it. Only a fault of ours gets a stack trace. */
export function report(error: unknown, subject?: string): void {
  const expected = error instanceof InputError || (error instanceof Error && 'syscall' in error);
  const text = expected ? error.message : error instanceof Error ? error.stack : String(error);
  console.error(`error: ${subject && !text?.includes(subject) ? `${subject}: ` : ''}${text}`);
  process.exitCode = 1;
}
