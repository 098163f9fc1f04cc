import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InvalidArgumentError, type Command } from 'commander';
import { FORMAT_NAMES, FORMATS, type FormatName } from '../core/export/formats';
import type { Gates } from '../core/insight/gates';
import type { Run } from '../core/store/records';
import type { Store } from '../core/store/store';
import { findUp, projectPath } from '../core/system/files';
import { UserError } from '../core/util/errors';
import { parseHttpUrl } from '../core/util/url';
import { save, type Content } from './report/save';

interface ExportOptions extends Partial<Record<FormatName, string>> {
  github?: boolean;
  otlpEndpoint?: URL;
  json?: boolean;
}

/** Not OTEL_EXPORTER_OTLP_HEADERS: that may hold the agent's key for another endpoint. */
const HEADERS_VARIABLE = 'CASETRACE_OTLP_HEADERS';

/** Each exporter is loaded on first use. */
const EXPORTERS: Record<FormatName, (run: Run, store: Store, gates: Gates) => Promise<Content>> = {
  html: async (run, store, gates) => (await import('./report/html')).runToHtml(run, store, gates),
  markdown: async (run, _store, gates) => (await import('../core/export/markdown')).toMarkdown(run, gates),
  junit: async (run) => (await import('../core/export/junit')).toJUnit(run),
  csv: async (run, store) => (await import('../core/export/csv')).toCsv(run, store),
  otlp: async (run, store) => (await import('../core/export/otlp')).toOtlpLines(run, store),
};

export function defineExports(command: Command): void {
  for (const name of FORMAT_NAMES) command.option(`--${name} <file>`, `write ${FORMATS[name].description}`, outputFile);
  command
    .option('--otlp-endpoint <url>', `send traces and verdicts over OTLP/HTTP, with ${HEADERS_VARIABLE}`, httpUrl)
    .option('--github', 'annotate the YAML lines and write the job summary, in GitHub Actions');
}

/** Writes whatever the options ask for. One that cannot be written does not stop the others. */
export async function writeExports(command: Command, run: Run, store: Store, gates: Gates = {}): Promise<void> {
  const options = command.opts<ExportOptions>();
  const faults: string[] = [];
  const note = (error: unknown) => {
    if (!(error instanceof UserError)) throw error;
    faults.push(error.message);
  };
  for (const name of FORMAT_NAMES) {
    const file = options[name];
    if (file !== undefined)
      await EXPORTERS[name](run, store, gates)
        .then((content) => save(file, content))
        .catch(note);
  }
  if (options.github)
    await reportToGitHub(run, store, gates, options.json ? process.stderr : process.stdout).catch(note);
  if (options.otlpEndpoint) await send(run, store, options.otlpEndpoint).catch(note);
  if (faults.length > 0) throw new UserError(faults.join('\n'));
}

/** A slip is refused as the options are parsed, and not after a long run. */
export function outputFile(path: string): string {
  if (path === '' || path.startsWith('-')) throw new InvalidArgumentError('Give the name of the file to write.');
  if (/[\\/]$/.test(path) || (existsSync(path) && statSync(path).isDirectory())) {
    throw new InvalidArgumentError('It is a folder. Give the name of the file to write.');
  }
  // No export is YAML, so this is a suite or its defaults, taken for the value that was left out.
  if (/\.ya?ml$/i.test(path)) throw new InvalidArgumentError('It names a suite, which would be overwritten.');
  return path;
}

function httpUrl(text: string): URL {
  const url = parseHttpUrl(text);
  if (!url) {
    throw new InvalidArgumentError('Write the whole address, such as http://localhost:4318/v1/traces.');
  }
  // Commander would repeat the value in its own message.
  if (url.username || url.password) throw new UserError(`Put credentials in ${HEADERS_VARIABLE}, not in the address.`);
  if (url.pathname === '/') url.pathname = '/v1/traces';
  otlpHeaders();
  return url;
}

function otlpHeaders(): Headers {
  const pairs = (process.env[HEADERS_VARIABLE] ?? '').split(',').filter((pair) => pair.trim());
  try {
    return new Headers(pairs.map((pair) => pair.split(/=(.*)/s, 2).map((part) => decodeURIComponent(part.trim()))));
  } catch {
    // The fault's own message would show the value, which is a secret.
    throw new UserError(`${HEADERS_VARIABLE} cannot be read. Write it as name=value,name=value.`);
  }
}

async function send(run: Run, store: Store, url: URL): Promise<void> {
  const { sendOtlp } = await import('../core/export/otlp');
  await sendOtlp(run, store, { url, headers: otlpHeaders() });
}

async function reportToGitHub(run: Run, store: Store, gates: Gates, log: NodeJS.WriteStream): Promise<void> {
  const { toAnnotations } = await import('../core/export/annotations');
  const repository = findUp(store.root, '.git') ?? store.root;
  for (const line of toAnnotations(run, (file) => projectPath(repository, join(store.root, file))))
    log.write(`${line}\n`);
  const summary = process.env.GITHUB_STEP_SUMMARY;
  if (summary) await save(summary, await EXPORTERS.markdown(run, store, gates), 'a');
}
