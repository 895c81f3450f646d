import { isLiteral, looksGenerated } from './values.ts';

/** `certain`: any literal is a secret. `possible`: the name has innocent uses, such as a lexer's `token`. */
export type Secrecy = 'certain' | 'possible';

/** Part of every secret name. */
export const SECRET_STEMS = ['pass', 'pwd', 'secret', 'token', 'key', 'credential', 'auth', 'cookie', 'salt'];

const KEY_PURPOSE = 'api|access|secret|private|signing|encryption|master|auth|license|client|account|app|service|admin';
const TOKEN_PURPOSE = 'api|access|refresh|auth|bearer|session|bot|secret|id|github|gh|gitlab|npm|slack';
const CERTAIN = new RegExp(
  `(?:passw(?:or)?d|pass_?phrase|secret|(?:${KEY_PURPOSE})_?key|(?:${TOKEN_PURPOSE})_?token|(?:db|smtp|user)_?pass)$`,
);
const POSSIBLE = /(?:token|(?:^|_)(?:pass|pwd|credentials?|auth|cookie))$/;
/** Words that may follow without changing what the name holds: `SECRET_KEY_BASE`, `DB_PASSWORD_PROD`. */
const VARIANT = /(?:_?\d{1,4}|_(?:base|value|b64|base64|hex|prod|production|staging|dev|test|live|old|new)){1,3}$/;

const ENVIRONMENT_NAME = /^[A-Z_][A-Z\d_]*$/;
const ENVIRONMENT_SECRET = /(?:token|_(?:pwd|pass|key|salt|credentials?|secrets|passwords|api_keys))$/;
const INNOCENT_KEY = /(?:public|publishable|primary|foreign|cache|sort|partition|storage|lock|hot|meta)_key$/;
const SECRET_INSIDE = /(?:^|_)(?:password|secret|token|api_key)_/;

export const isEnvironmentName = (name: string): boolean => ENVIRONMENT_NAME.test(name);

export function secrecyOf(name: string): Secrecy | undefined {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/[.-]/g, '_')
    .toLowerCase()
    .replace(VARIANT, '');
  if (CERTAIN.test(words)) return 'certain';
  if (isEnvironmentName(name)) {
    if (ENVIRONMENT_SECRET.test(words) && !INNOCENT_KEY.test(words)) return 'certain';
    if (SECRET_INSIDE.test(words) && !/_(?:id|ur[il]|endpoint|file|path|dir|name|arn)$/.test(words)) return 'possible';
  }
  return POSSIBLE.test(words) ? 'possible' : undefined;
}

/** Judges a value that is known to be data, not code. */
export function isSecretLiteral(value: string, secrecy: Secrecy): boolean {
  if (!isLiteral(value)) return false;
  return secrecy === 'certain' || looksGenerated(value) || /^[\w+=!-]{16,}$/.test(value);
}
