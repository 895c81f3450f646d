function sqlStateOf(error: unknown): string {
  if (!(error instanceof Error)) return '';
  return 'code' in error && typeof error.code === 'string' ? error.code : sqlStateOf(error.cause);
}

/** A value that Postgres cannot take, or that breaks a constraint or a size limit. */
export const isDataFault = (error: unknown): boolean => /^(?:21|22|23|54)\w{3}$/.test(sqlStateOf(error));

export const isTimeout = (error: unknown): boolean => sqlStateOf(error) === '57014';

export const isDiskFull = (error: unknown): boolean => ['53100', 'ENOSPC', 'EDQUOT'].includes(sqlStateOf(error));
