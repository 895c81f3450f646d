import { patternRule, type Rule, type Span } from './rule.ts';
import { isLiteral, looksGenerated, quotedAt, wordAt } from './values.ts';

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
        const [start, end] = quotedAt(text, at) ?? wordAt(text, at);
        const colon = text.indexOf(':', start);
        const [user, password] = [text.slice(start, colon), text.slice(colon + 1, end)];
        if (isLiteral(password) && !password.startsWith('//')) yield [colon + 1, end];
        else if (!password && looksGenerated(user) && isLiteral(user)) yield [start, colon];
      }
    }
  },
};

const mysqlRule = patternRule({ keywords: ['mysql'] }, /\bmysql\w{0,5} [^\n|;&]{0,200}? -p["']?([^\s"']+)/g, isLiteral);

export const loginRules: Rule[] = [...urlRules, ...headerRules, curlRule, mysqlRule];
