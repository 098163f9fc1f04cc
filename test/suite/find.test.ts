import { expect, test } from 'vitest';
import { findSuiteFiles } from '../../core/suite/find';
import { project } from '../support/project';

test('the nearest .gitignore decides, and a folder that is named is searched though it is ignored', async () => {
  const found = ['a/kept.old.cases.yaml', 'a/out/deep/x.cases.yaml', 'a/top/x.cases.yaml', 'b/local.cases.yaml'];
  const left = ['a/local.cases.yaml', 'b/kept.old.cases.yaml', 'out/x.cases.yaml', 'top/x.cases.yaml'];
  const { root, path } = project({
    ...Object.fromEntries([...found, ...left].map((name) => [name, ''])),
    '.gitignore': '\uFEFFout/\r\n/top\r\n*.old.cases.yaml\r\n',
    'a/.gitignore': '!out/\n!kept.*\nlocal.*\n',
  });
  expect(await findSuiteFiles([], root)).toEqual(found.map(path));
  expect(await findSuiteFiles(['b'], root)).toEqual([path('b/local.cases.yaml')]);
  expect(await findSuiteFiles(['out'], root)).toEqual([path('out/x.cases.yaml')]);
});
