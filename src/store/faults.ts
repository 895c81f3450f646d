import { causeOf } from '../model/errors.ts';

function sqlStateOf(error: unknown): string {
  if (!(error instanceof Error)) return '';
  return 'code' in error && typeof error.code === 'string' ? error.code : sqlStateOf(error.cause);
}

/** A value that Postgres cannot take, or that breaks a constraint or a size limit. */
export const isDataFault = (error: unknown): boolean => /^(?:21|22|23|54)\w{3}$/.test(sqlStateOf(error));

const UNREACHABLE = /^(?:08|57P0|ECONN|CONNECT|EPIPE|ETIMEDOUT|ENOTFOUND)/;

/** The cause and the remedy of a failure of the store that is no fault in the program. */
export function explainFault(error: unknown): string | undefined {
  const state = sqlStateOf(error);
  if (state === '57014') return 'The query ran past the time limit of a statement. Narrow its filter or its period.';
  if (['53100', 'ENOSPC', 'EDQUOT'].includes(state))
    return "The store's disk is full. Free some space and try again: all that was stored is intact.";
  if (/^could not (?:write|extend|fsync) /.test(causeOf(error)))
    return `The store cannot write to its disk: ${causeOf(error)}. Mend that and try again: all that was stored is intact.`;
  return UNREACHABLE.test(state) ? 'The connection to the database was lost. Try again once it is up.' : undefined;
}
