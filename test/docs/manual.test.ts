import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globbySync } from 'globby';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { contributes } from '../../package.json';
import { project, REPOSITORY } from '../support/project';

const PAGES = globbySync(['*.md', 'docs/*.md'], { cwd: REPOSITORY });
const markdown = new MarkdownIt();
const textOf = (page) => readFileSync(join(REPOSITORY, page), 'utf8');
const tokensOf = (page) => markdown.parse(textOf(page), {});
const inlinesOf = (page) => tokensOf(page).flatMap(({ children }) => children ?? []);

/** As GitHub makes them from headings. */
function anchorsOf(page) {
  return tokensOf(page)
    .filter((_token, index, all) => all[index - 1]?.type === 'heading_open')
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
}

const links = PAGES.flatMap((page) =>
  inlinesOf(page)
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
    .filter((href) => !URL.canParse(href))
    .map((href) => {
      const [path, anchor] = href.split('#');
      return { page, href, anchor, target: path ? join(dirname(page), path) : page };
    }),
);

test('every relative link and anchor leads somewhere', () => {
  expect(links.filter(({ anchor }) => anchor)).not.toEqual([]);
  const broken = links.filter(
    ({ target, anchor }) => !existsSync(join(REPOSITORY, target)) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  expect(broken.map(({ page, href }) => `${page}: ${href}`)).toEqual([]);
});

test('the README links to every page', () => {
  const linked = links.filter(({ page }) => page === 'README.md').map(({ target }) => target);
  expect(PAGES.filter((page) => page !== 'README.md' && !linked.includes(join(page)))).toEqual([]);
});

test('every casetrace command line uses a command and options that exist', async () => {
  const lines = PAGES.flatMap((page) =>
    [...tokensOf(page), ...inlinesOf(page)]
      .filter(({ type, info }) => type === 'code_inline' || info === 'sh')
      .flatMap(({ content }) => [...content.matchAll(/(?:^|&& )casetrace ([a-z]+)([^#&\n]*)/gm)])
      .map(([, command, rest]) => ({ page, command, options: rest.match(/--[a-z-]+/g) ?? [] })),
  ).filter(({ command }) => command !== 'help');
  expect(lines).not.toEqual([]);

  const { cli } = project();
  const unknown = [];
  for (const name of new Set(lines.map(({ command }) => command))) {
    const { stdout } = await cli(['help', name]);
    expect(stdout).toContain(`Usage: casetrace ${name} `);
    const known = stdout.match(/--[a-z-]+/g);
    for (const { page, options } of lines.filter(({ command }) => command === name)) {
      unknown.push(...options.filter((option) => !known.includes(option)).map((each) => `${page}: ${name} ${each}`));
    }
  }
  expect(unknown).toEqual([]);
});

test('every option of the command line is in the manual', async () => {
  const { cli } = project();
  const named = new Set(PAGES.flatMap((page) => textOf(page).match(/--[a-z-]+/g) ?? []));
  const commands = (await cli(['help'])).stdout.match(/(?<=^ {2})(?!help)[a-z]+(?= )/gm);
  expect(commands).toContain('monitor');
  const missing = [];
  for (const name of commands) {
    const options = (await cli(['help', name])).stdout.match(/(?<=^ {2})--[a-z-]+(?= )/gm) ?? [];
    missing.push(...options.filter((option) => !named.has(option)).map((option) => `${name} ${option}`));
  }
  expect(missing).toEqual([]);
});

test('every editor command that is named exists', () => {
  const titles = contributes.commands.map(({ title }) => title);
  const named = PAGES.flatMap((page) => [...textOf(page).matchAll(/\*\*Casetrace:\s([^*]+)\*\*/g)]);
  expect(named).not.toEqual([]);
  expect(named.map(([, title]) => title.replace(/\s+/g, ' ')).filter((title) => !titles.includes(title))).toEqual([]);
});
