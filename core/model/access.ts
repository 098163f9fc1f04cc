import type { Environment } from '../system/environment';
import { httpUrl } from '../system/http';
import type { Endpoint } from './endpoint';

const OPENAI = 'https://api.openai.com/v1';

export interface Credentials {
  env: Environment;
  /** A key that is bound to this endpoint, such as one that the editor keeps. */
  key?: string;
}

export interface Access {
  url: URL;
  headers: Record<string, string>;
  /** What to tell the user when the endpoint turns the key down. */
  keyAdvice: string;
  /** Set where a key is needed and there is none, so that nothing need be sent. */
  missingKey?: string;
}

export function baseUrlOf({ base_url }: Pick<Endpoint, 'base_url'>, env: Environment): URL {
  const url =
    base_url === undefined
      ? httpUrl(env.OPENAI_BASE_URL?.trim() || OPENAI, 'OPENAI_BASE_URL')
      : httpUrl(base_url, 'base_url');
  url.pathname = url.pathname.replace(/\/(?:chat\/completions\/?)?$/, '');
  return url;
}

/** The URL without its password and query, which may be secret. */
export function addressOf(url: URL): string {
  return `${url.origin}${url.pathname}`.replace(/\/$/, '');
}

/** OPENAI_API_KEY and its account go to OpenAI alone, unless the file names the variable in `api_key_env`. */
export function accessTo(endpoint: Endpoint, { env, key: boundKey }: Credentials): Access {
  const url = baseUrlOf(endpoint, env);
  const isOpenAi = url.origin === new URL(OPENAI).origin;
  const variable = endpoint.api_key_env ?? (isOpenAi ? 'OPENAI_API_KEY' : undefined);
  const fromEnv = variable !== undefined && Object.hasOwn(env, variable) ? env[variable]?.trim() : undefined;
  const key = fromEnv || boundKey;

  const own = Object.entries(endpoint.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value] as const);
  const headers: Record<string, string> = {
    ...(key && { authorization: `Bearer ${key}` }),
    ...(isOpenAi && env.OPENAI_ORG_ID && { 'openai-organization': env.OPENAI_ORG_ID }),
    ...(isOpenAi && env.OPENAI_PROJECT_ID && { 'openai-project': env.OPENAI_PROJECT_ID }),
    ...Object.fromEntries(own),
  };

  // People paste the key itself where its variable's name belongs, so only a likely name is repeated.
  const named =
    variable && /^(?:[A-Z_][A-Z\d_]*|[a-z_]+)$/.test(variable) ? variable : 'the variable that api_key_env names';
  let keyAdvice =
    'Name the variable that holds its key in api_key_env. OPENAI_API_KEY is sent there only if you name it.';
  if (key) keyAdvice = fromEnv ? `Check the key in ${named}.` : 'Set up the judge again with a valid key.';
  const lacksKey = variable !== undefined && headers.authorization === undefined;
  const missingKey = lacksKey
    ? `There is no key for ${url.host}. Set ${named} in the environment or in .env.`
    : undefined;
  return { url, headers, keyAdvice, missingKey };
}
