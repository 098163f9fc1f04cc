import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { unescape } from 'node:querystring';
import type { Environment } from '../system/environment';
import { isObject } from '../util/json';

/** Shorter values occur in ordinary text, where replacing them would spoil traces and hide nothing. */
const SHORTEST_SECRET = 8;

const SECRET_WORD =
  /(?:PASSWORD|PASSWD|PASSPHRASE|SECRET|TOKEN|APIKEY|CREDENTIALS?)$|^(?:KEYS?|PASS|PAT|AUTH|AUTHORIZATION|COOKIE|SIG|SIGNATURE|SECRETS)$/;
/** A name such as TOKEN_URL or SSH_AUTH_SOCK is about a secret, and holds none. */
const ABOUT_A_SECRET =
  /^(?:URL|URI|ENDPOINT|HOST|SOCK|PATH|FILE|DIR|ENV|NAME|TYPE|MODE|METHOD|LIMIT|COUNT|IF|MODEL|PROVIDER|REGION|PROJECT|DOMAIN|ISSUER|AUDIENCE|SCOPES?|VERSION|ALGORITHM|ENABLED|EXPIRY|TTL|TIMEOUT|MS|SECONDS|BUDGET|THRESHOLD|RATE)$/;
/** Keys that open nothing. */
const LOOKUP_KEY = /\b(?:SORT|CACHE|PARTITION|FOREIGN|INPUT|OUTPUT|MEMORY|LOOKUP) KEYS?$/;
const PUBLIC_HEADER =
  /^(?:content-.*|accept.*|user-agent|cache-control|origin|(?:http-)?referer|x-title|.*-(?:version|beta))$/i;

function marksSecret(name: string): boolean {
  if (/^GIT_CONFIG_KEY_/.test(name)) return false;
  if (/_PWD$/i.test(name)) return true;
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toUpperCase()
    .split(/[^A-Z]+/)
    .filter(Boolean);
  if (LOOKUP_KEY.test(words.join(' '))) return false;
  return words.some((word) => SECRET_WORD.test(word)) && !ABOUT_A_SECRET.test(words.at(-1) ?? '');
}

/** A value such as "Bearer abc" leaks with or without its scheme. */
function withoutScheme(value: string): string {
  return value.trim().replace(/^(?:Bearer|Basic|Token|Api-?Key) +/i, '');
}

function inUrl(text: string): string[] {
  if (!text.includes('://')) return [];
  // A # or a / in its password spoils a URL, and the error that this causes quotes it.
  if (!URL.canParse(text)) return /:\/\/[^:/]*:(.+)@/.exec(text.slice(0, 2000))?.slice(1) ?? [];
  const { protocol, username, password, searchParams } = new URL(text);
  // A lone name is a token on the web, and only a name to a database.
  const token = /^(?:postgres|mysql|mariadb|mongodb|ssh)/.test(protocol) ? [] : [unescape(username)];
  const login = `${unescape(username)}:${unescape(password)}`;
  return [
    ...(password ? [unescape(password), Buffer.from(login).toString('base64')] : token),
    ...(password && password.length < SHORTEST_SECRET ? [`${username}:${password}@`] : []),
    ...[...searchParams].flatMap(([name, value]) => (marksSecret(name) ? [value] : [])),
  ];
}

function inNamedValue(name: string, value: string): string[] {
  const isFile = () => isAbsolute(value) && existsSync(value);
  // OTEL_EXPORTER_OTLP_HEADERS and its like hold name=value pairs.
  const pairs = /_HEADERS$/.test(name) ? value.split(/[,\n]/).map((pair) => pair.split(/[=:](.*)/)) : [];
  return [
    ...(marksSecret(name) && !isFile() ? [withoutScheme(value)] : []),
    ...pairs.flatMap(([header = '', text = '']) => inHeader(header.trim(), unescape(text))),
    ...inUrl(value),
  ];
}

function inHeader(name: string, value: string): string[] {
  return PUBLIC_HEADER.test(name) ? [] : [withoutScheme(value)];
}

function inArguments(argv: string[]): string[] {
  return argv.flatMap((argument, index) => {
    const assignment = /^([\w-]+)[=:] ?(.*)$/s.exec(argument);
    const flag = argv[index - 1] ?? '';
    return [
      ...inNamedValue(/^-[\w-]+$/.test(flag) && !argument.startsWith('-') ? flag : '', argument),
      ...(assignment ? inNamedValue(assignment[1] ?? '', assignment[2] ?? '') : []),
    ];
  });
}

/** The secrets in a target's, a judge's or a matrix entry's settings, once `${env:NAME}` is expanded. */
function inSettings(name: string, value: unknown, env: Environment): string[] {
  if (typeof value === 'string') {
    return name === 'api_key_env' ? [withoutScheme(env[value] ?? '')] : inNamedValue(name, value);
  }
  if (Array.isArray(value)) {
    return name === 'command' ? inArguments(value.map(String)) : value.flatMap((item) => inSettings(name, item, env));
  }
  if (!isObject(value)) return [];
  return Object.entries(value).flatMap(([key, item]) =>
    name === 'headers' && typeof item === 'string' ? inHeader(key, item) : inSettings(key, item, env),
  );
}

export function findSecrets(env: Environment, settings?: unknown): string[] {
  const inEnvironment = Object.entries(env).flatMap(([name, value]) => inNamedValue(name, value ?? ''));
  return [...inEnvironment, ...inSettings('', settings, env)].filter((secret) => secret.length >= SHORTEST_SECRET);
}
