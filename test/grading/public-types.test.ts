import { join } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { REPOSITORY } from '../support/project';

test('the shipped types are the same as the models', () => {
  const file = join(import.meta.dirname, 'public-types.check.ts');
  const { config } = ts.readConfigFile(join(REPOSITORY, 'tsconfig.json'), ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, REPOSITORY);
  const program = ts.createProgram([file], {
    ...options,
    skipLibCheck: false,
    typeRoots: [join(REPOSITORY, 'node_modules/@types')],
  });
  const faults = [file, join(REPOSITORY, 'types/index.d.ts')]
    .flatMap((each) => program.getSemanticDiagnostics(program.getSourceFile(each)))
    .map(({ file: source, start, messageText }) => {
      const line = source.text.split('\n')[source.getLineAndCharacterOfPosition(start).line];
      return `${line}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`;
    });
  expect(faults).toEqual([]);
});
