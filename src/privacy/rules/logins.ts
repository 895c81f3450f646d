import { patternRule, type Rule, type Span } from './rule.ts';
import { isLiteral, looksGenerated, valueAt } from './values.ts';

/** Up to the last `@`, as people do not encode `@`, `/` or `#`. Another URL, or a JSON string's end, stops it. */
const URL_PASSWORD =
  /:\\?\/\\?\/(?:\[REDACTED\]|[^\s:/"[]{0,256}):((?:(?!:\/\/|"[,:])[^ \r\n]){1,2048})(?=@[\w[$<{%/])/g;
const PORT_THEN_PATH = /^(?:\d{1,5}|\$\{?\w+\}?)(?:[/?\\\v"'),]|$)(?<!\d$)/;

const urlRules: Rule[] = [
  patternRule(
    { keywords: ['://', ':\\/\\/'], followedBy: /[^\s:/]{0,256}:/ },
    URL_PASSWORD,
    (value) => isLiteral(value) && !PORT_THEN_PATH.test(value),
  ),
  // Git hosts take a token in place of the user's name.
  patternRule(
    { keywords: ['://'], followedBy: /\w{20}/ },
    /:\/\/(\w{20,256})(?=@|:x-oauth-basic@|:@)/g,
    looksGenerated,
  ),
];

const HEADER = /authorization[\\"'\]]{0,5} ?[:=,] {0,4}[\\"'`]{0,4}(?:[a-z]{3,10} +)?([\w+/~-][\w+/~.=:|-]{3,})/gi;

const isCredential = (value: string): boolean =>
  looksGenerated(value) || /[^=]=$|==$|^[a-z]+(?:-[a-z]+){2}|[A-Z]{2}[a-z]+[A-Z]{2}|[a-z]\d/.test(value.slice(0, 200));

const headerRules: Rule[] = [
  patternRule({ keywords: ['authorization'] }, HEADER, isCredential),
  patternRule({ keywords: ['bearer '] }, /bearer ([\w+/~.=-]{16,})/gi, looksGenerated),
];

const CURL_FLAG = /(?<=\s)(?:-[a-zA-Z]{0,4}u ?|--(?:proxy-)?user[ =])(?=[^\s:]{0,100}:)/g;

/** `curl -u user:password`. Other programs use the flag for other things: `docker run -u 1000:1000`. */
const curlRule: Rule = {
  trigger: { keywords: ['curl '] },
  *find(text: string): Iterable<Span> {
    for (const command of text.matchAll(/\bcurl (?:\\\r?\n|[^\n]){1,4000}/g)) {
      for (const flag of command[0].matchAll(CURL_FLAG)) {
        const at = command.index + flag.index + flag[0].length;
        const [start, end] = valueAt(text, at);
        const colon = text.indexOf(':', start);
        const [user, password] = [text.slice(start, colon), text.slice(colon + 1, end)];
        if (isLiteral(password) && !password.startsWith('//')) yield [colon + 1, end];
        else if (!password && looksGenerated(user) && isLiteral(user)) yield [start, colon];
      }
    }
  },
};

const mysqlRule = patternRule({ keywords: ['mysql'] }, /\bmysql\w{0,5} [^\n|;&]{0,200}? -p["']?([^\s"']+)/g, isLiteral);

/** An entry may span lines, with line numbers or diff marks between its words. */
const NETRC =
  /\bmachine (?:localhost|[\w-]{1,63}\.[\w.:-]{1,200})[^A-Za-z]{1,24}login \S{1,256}[^A-Za-z]{1,24}password[ \t\f]{1,24}/g;

const netrcRule: Rule = {
  trigger: { keywords: ['machine '] },
  *find(text: string): Iterable<Span> {
    for (const { 0: entry, index } of text.matchAll(NETRC)) {
      const password = valueAt(text, index + entry.length);
      if (isLiteral(text.slice(...password))) yield password;
    }
  },
};

const COOKIE_HEADER = /cookie[\\"']{0,4}: ?[\\"']{0,4}([\w.-]{1,100}=[^\r\n\v"'\\]{1,8000})/gi;
const COOKIE_VALUE = /(?<=(?:^|; ?)[\w.-]{1,100}=)(?<!(?:domain|expires|path)=)[^;\s]+/gi;

const cookieRule: Rule = {
  trigger: { keywords: ['cookie'], followedBy: /[\\"']{0,4}:/ },
  *find(text: string): Iterable<Span> {
    for (const { 0: header, 1: cookies = '', index } of text.matchAll(COOKIE_HEADER)) {
      const start = index + header.length - cookies.length;
      for (const { 0: value, index: at } of cookies.matchAll(COOKIE_VALUE))
        if (looksGenerated(value) && isLiteral(value)) yield [start + at, start + at + value.length];
    }
  },
};

export const loginRules: Rule[] = [...urlRules, ...headerRules, curlRule, mysqlRule, netrcRule, cookieRule];
