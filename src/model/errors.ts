/** A failure that the user can mend. Its message names the cause and the remedy, and is safe to show. */
export class UserError extends Error {
  override name = 'UserError';
}

/** The innermost message: drivers wrap the cause in an error that quotes the whole statement and its data. */
export function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (error.cause && error.name !== 'UserError') return causeOf(error.cause);
  return error instanceof AggregateError ? causeOf(error.errors[0]) : error.message;
}
