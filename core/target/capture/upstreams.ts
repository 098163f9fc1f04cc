import type { TargetSettings } from '../../suite/schema/target';
import type { Environment } from '../../system/environment';
import { httpUrl } from '../../system/http';
import { UserError } from '../../util/errors';

/** The variables that SDKs take a base URL from. LangChain reads the second of each pair first. */
const VARIABLES = {
  openai: ['OPENAI_BASE_URL', 'OPENAI_API_BASE'],
  anthropic: ['ANTHROPIC_BASE_URL', 'ANTHROPIC_API_URL'],
} as const;

export interface Route {
  variable: string;
  api: keyof typeof VARIABLES;
  upstream?: URL;
}

/**
 * Where each variable's calls go. There is no default: an agent whose code falls back to another provider would have
 * that provider's key sent to the vendor.
 */
export function routesOf({ upstream }: TargetSettings, env: Environment): Route[] {
  const routes = (['openai', 'anthropic'] as const).flatMap((api) =>
    VARIABLES[api].map((variable): Route => {
      const inherited = [variable, ...VARIABLES[api]].find((name) => env[name]);
      const [text, setting] = upstream?.[api]
        ? [upstream[api], `upstream.${api}`]
        : [inherited && env[inherited], inherited];
      return { variable, api, upstream: text && setting ? httpUrl(text, setting) : undefined };
    }),
  );
  if (routes.some((route) => route.upstream)) return routes;
  throw new UserError(
    'capture: proxy needs the base URL that your agent calls, and neither OPENAI_BASE_URL nor ANTHROPIC_BASE_URL is set. ' +
      'Set one in .env, or add `upstream: { openai: URL }` or `upstream: { anthropic: URL }` to the target. ' +
      "The vendors' own are https://api.openai.com/v1 and https://api.anthropic.com.",
  );
}

/** Only the path and the query come from the agent, so no request can leave the upstream's host. */
export function destinationOf(upstream: URL, api: Route['api'], path: string, query: URLSearchParams): URL {
  const url = new URL(upstream);
  const base = url.pathname.replace(/\/$/, '');
  // Anthropic's SDKs add /v1 to the base URL, and other clients expect to find it there.
  url.pathname =
    api === 'anthropic' ? `${base.replace(/\/v1$/, '')}/v1${path.replace(/^\/v1(?=\/)/, '')}` : base + path;
  for (const [name, value] of query) url.searchParams.append(name, value);
  return url;
}
