import { describe, expect, it } from 'vitest';
import { redact } from '../../src/privacy/redact.ts';
import { newSecret } from '../../src/service/secrets.ts';

describe.each([
  ['as it is', (text) => text],
  ['numbered by line', (text) => text.replace(/^/gm, '    12\t')],
  ['JSON-escaped', (text) => JSON.stringify({ output: `${text}\n`, code: 0 })],
])('text %s', (_, set) => {
  it.each([
    ['§ was printed', newSecret()],
    ['machine api.example.com login ann password §', 'hunter'],
    ['machine api.example.com\n  login ann\n  password §\n', 'hunter'],
    ['<server><username>ann</username><password>§</password></server>', 'open sesame'],
    ['<add key="ApiKey" value="§"/>', 'hunter'],
    ['- name: DB_PASSWORD\n  value: §', 'hunter'],
    ['curl -H "Cookie: theme=dark; sid=§; lang=en" example.com', 'a81Kq02xLp'],
    ['Set-Cookie: id=1; sid=§; Domain=app2.example.com; HttpOnly', 'a81Kq02xLp'],
  ])('loses only the secret of %j', (template, secret) => {
    expect(redact(set(template.replace('§', secret)))).toBe(set(template.replace('§', '[REDACTED]')));
  });

  it.each([
    'On this machine the login and password are asked for.',
    `<password>$${'{env.PASSWORD}'}</password>`,
    '<key>CFBundleName</key>',
    'usage: login <password> [<token>]',
    '- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:',
    '<input name="password" value={password} />',
    '{ name: "password", value: form.password }',
  ])('keeps %j', (text) => {
    expect(redact(set(text))).toBe(set(text));
  });
});
