import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { format, resolveConfig } from 'prettier';

export const REFERENCE_PAGE = join(import.meta.dirname, '../docs/suite-reference.md');

/** The page as the schema, the catalog and the diagnostics have it today. */
export async function renderReference() {
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, 'suite-reference-page.ts')],
    bundle: true,
    format: 'esm',
    write: false,
  });
  const { page } = await import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].text).toString('base64')}`);
  const options = await resolveConfig(REFERENCE_PAGE);
  return format(page, { ...options, filepath: REFERENCE_PAGE });
}

if (process.argv[1] === import.meta.filename) writeFileSync(REFERENCE_PAGE, await renderReference());
